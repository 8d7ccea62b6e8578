#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "riada/detail/portable.hpp"
#include "riada/options.hpp"

// The geometry of the index, shared by every back end.
//
// Space is cut into cells one radius wide and measured in ticks, 64 to a cell. Along x each cell
// is cut again into 4 bins. Points are sorted by bin, so the candidates for a point lie in 9 runs
// of memory (3 in 2D), each trimmed to the chord that the sphere cuts from its row of cells.
// Each point also has a 4-byte code, its place among the ticks, and one subtraction and one dot
// product of bytes rule out nearly all the candidates that are too far.
namespace riada {

constexpr int cell_shift = 6;
constexpr int bin_shift = 4;
constexpr int ticks_per_cell = 1 << cell_shift;
constexpr int bins_per_cell = 1 << (cell_shift - bin_shift);

/// A cell is this much wider than the radius, so that rounding never hides a neighbour.
constexpr double cell_margin = 1 + 1e-5;

/// A hash slot holds a block of 512 cells under a direct index: 32 x 4 x 4, or 32 x 16 in 2D.
constexpr int block_width_shift = 5;
constexpr int block_rows_shift = 4;
constexpr std::uint32_t bins_per_block_row = bins_per_cell << block_width_shift;
constexpr std::uint32_t bins_per_block = bins_per_block_row << block_rows_shift;

/// A place in the world, and the same place within the index.
using WorldTicks = std::array<std::int64_t, 3>;
using Ticks = std::array<std::uint32_t, 3>;

/// Tells the codes of possible neighbours in one row from the rest.
struct Sieve {
  static constexpr int usual_limit = 4323;   // (64 + sqrt 3)^2 + 2
  static constexpr int widest_limit = 4418;  // (64 + sqrt 6)^2 + 2

  std::uint32_t center;
  int limit;  ///< A candidate passes if the squares of the signed bytes of code - center sum to
              ///< less.
};

struct Grid {
  struct Axis {
    std::int64_t first = 0;  ///< The world tick at which the first cell begins.
    int cells = 1;           ///< With 1, the axis takes no part in the search.
    bool wraps = false;      ///< Periodic or hashed. Any other axis clamps.
    int block_shift = 0;
  };

  std::array<Axis, 3> axes;
  std::uint32_t slots = 0;  ///< Of the hash. A direct grid has none.

  [[nodiscard]] RIADA_SHARED bool hashed() const { return slots != 0; }

  [[nodiscard]] RIADA_SHARED std::size_t bins() const {
    if (hashed()) return std::size_t{slots} * bins_per_block;
    return std::size_t{bins_per_cell} * axes[0].cells * axes[1].cells * axes[2].cells;
  }

  /// Clamping never moves two points apart, so a stray keeps its neighbours. A hashed axis has
  /// 2^32 ticks and wraps with the cast. On a periodic axis the point must lie within the period.
  [[nodiscard]] RIADA_SHARED Ticks locate(const WorldTicks& world) const {
    Ticks ticks{};
    RIADA_UNROLL
    for (int a = 0; a < 3; ++a) {
      const std::int64_t last = (std::int64_t{axes[a].cells} << cell_shift) - 1;
      const std::int64_t tick = world[a] - axes[a].first;
      if (axes[a].cells == 1) continue;
      ticks[a] = static_cast<std::uint32_t>(
          axes[a].wraps ? tick : std::clamp<std::int64_t>(tick, 0, last));
    }
    return ticks;
  }

  /// From the top byte down: x modulo 4 cells, y within its cell, a gap, z within its cell.
  [[nodiscard]] RIADA_SHARED static std::uint32_t code_of(const Ticks& ticks) {
    return ticks[0] << 24 | ticks[1] % ticks_per_cell << 16 | ticks[2] % ticks_per_cell;
  }

  [[nodiscard]] RIADA_SHARED std::uint32_t bin_of(const Ticks& ticks) const {
    return bin_at(ticks[0] >> bin_shift, ticks[1] >> cell_shift, ticks[2] >> cell_shift);
  }

  /// Calls `visit(first_bin, end_bin, sieve)` for runs of bins that together hold every point
  /// within a radius of `ticks`. No bin is visited twice, however small the hash: two cells that
  /// touch have different places in their blocks.
  template <class Visit>
  RIADA_SHARED void for_each_run(const Ticks& ticks, Visit&& visit) const {
    for_each_row(ticks, [&](const Side& y, const Side& z, int dy) {
      const int chord_squared = ticks_per_cell * ticks_per_cell - y.gap * y.gap - z.gap * z.gap;
      if (chord_squared < 0) return;
      const int half_chord = static_cast<int>(sqrtf(static_cast<float>(chord_squared))) + 2;
      visit_row(ticks[0], half_chord, y, z, row_sieve(y, z, dy), visit);
    });
  }

  /// A patch is the left or right half of a cell. It is named by one place in it.
  [[nodiscard]] static Ticks patch_of(const Ticks& ticks) {
    return {(ticks[0] & ~31U) + 16, ticks[1] & ~63U, ticks[2] & ~63U};
  }

  /// The same for all the points of a patch at once. A sieve's centre moves as a point's code does.
  /// With another `spread`, it serves the points of the cell up to so many ticks along x.
  template <class Visit>
  void for_each_patch_run(const Ticks& patch, Visit&& visit, int spread = 15) const {
    for_each_row(patch, [&](const Side& y, const Side& z, int dy) {
      visit_row(patch[0], ticks_per_cell + spread, y, z, row_sieve(y, z, dy), visit);
    });
  }

 private:
  /// One of the three layers of cells around a point, along y or z.
  struct Side {
    int cell;    ///< Negative beyond the edge of the grid.
    int offset;  ///< Of the point from the layer's start, in ticks.
    int gap;     ///< No more than the distance from the point to the layer.
  };

  [[nodiscard]] RIADA_SHARED static Side side(const Axis& axis, std::uint32_t tick, int step) {
    int cell = static_cast<int>(tick >> cell_shift) + step;
    if (cell == axis.cells)
      cell = axis.wraps ? 0 : -1;
    else if (cell < 0 && axis.wraps)
      cell = axis.cells - 1;
    const int offset = static_cast<int>(tick % ticks_per_cell) - step * ticks_per_cell;
    return {cell, offset, std::max(0, std::max(-offset - 1, offset - ticks_per_cell))};
  }

  template <class Visit>
  RIADA_SHARED void for_each_row(const Ticks& ticks, const Visit& visit) const {
    const int reach_y = axes[1].cells > 1 ? 1 : 0;
    const int reach_z = axes[2].cells > 1 ? 1 : 0;
    for (int dz = -reach_z; dz <= reach_z; ++dz) {
      const Side z = side(axes[2], ticks[2], dz);
      if (z.cell < 0) continue;
      for (int dy = -reach_y; dy <= reach_y; ++dy) {
        const Side y = side(axes[1], ticks[1], dy);
        if (y.cell >= 0) visit(y, z, dy);
      }
    }
  }

  /// Rounding to ticks costs each axis a tick. A negative difference in z borrows from the gap
  /// byte, which adds at most 1 to the sum. One in y borrows from x: always in the layer below,
  /// where that is made good, and at times in the point's own layer, where it costs x a second
  /// tick.
  [[nodiscard]] RIADA_SHARED static Sieve row_sieve(const Side& y, const Side& z, int dy) {
    const int center = (y.offset - (dy < 0 ? 256 : 0)) * 65536 + z.offset - 256;
    return {static_cast<std::uint32_t>(center), dy == 0 ? Sieve::widest_limit : Sieve::usual_limit};
  }

  /// A row falls into several runs where it crosses a period or the edge of a block.
  template <class Visit>
  RIADA_SHARED void visit_row(std::uint32_t x, int half_chord, const Side& y, const Side& z,
                              const Sieve& sieve, Visit& visit) const {
    const int columns = axes[0].cells * bins_per_cell;
    const int own = static_cast<int>(x >> bin_shift);
    const int within = static_cast<int>(x % (1 << bin_shift));
    int from = own + ((within - half_chord) >> bin_shift);
    int end = own + ((within + half_chord) >> bin_shift) + 1;
    if (!axes[0].wraps) {
      from = std::max(from, 0);
      end = std::min(end, columns);
    }
    while (from < end) {
      const int image = from < 0 ? -columns : from >= columns ? columns : 0;
      const int column = from - image;
      int length = std::min(end - from, columns - column);
      if (hashed()) {
        length = std::min<int>(length, bins_per_block_row - column % bins_per_block_row);
      }
      const std::uint32_t bin = bin_at(column, y.cell, z.cell);
      const std::uint32_t image_x = x - (static_cast<std::uint32_t>(image) << bin_shift);
      visit(bin, bin + length, Sieve{sieve.center + (image_x << 24), sieve.limit});
      from += length;
    }
  }

  [[nodiscard]] RIADA_SHARED std::uint32_t bin_at(std::uint32_t column, std::uint32_t y,
                                                  std::uint32_t z) const {
    if (!hashed()) return column + axes[0].cells * bins_per_cell * (y + axes[1].cells * z);
    const int shift_y = axes[1].block_shift;
    const int shift_z = axes[2].block_shift;
    // A linear hash spreads a compact body of blocks more evenly than chance would. These factors
    // come from a search over random boxes, in which a block meets a fifth as many strangers.
    const std::uint32_t hash = column / bins_per_block_row * 0x1778BEC7U +
                               (y >> shift_y) * 0xA9B32CD3U + (z >> shift_z) * 0x992B620BU;
    const auto slot = static_cast<std::uint32_t>(std::uint64_t{hash} * slots >> 32);
    const std::uint32_t row = (y & ((1U << shift_y) - 1)) | (z & ((1U << shift_z) - 1)) << shift_y;
    return slot * bins_per_block + row * bins_per_block_row + column % bins_per_block_row;
  }
};

/// A built index: the points of bin b have the sorted positions starts[b] to starts[b + 1].
struct IndexView {
  Grid grid;
  const std::uint32_t* starts = nullptr;
  const std::uint32_t* codes = nullptr;  ///< Readable for `code_padding` entries past the last.
};

constexpr std::size_t code_padding = 16;

}  // namespace riada
