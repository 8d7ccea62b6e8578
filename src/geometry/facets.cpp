#include "geometry/facets.hpp"

#include <fmt/format.h>

#include <map>
#include <string_view>
#include <unordered_map>

#include "geometry/planes.hpp"
#include "neighbors/cpu_index.hpp"
#include "riada/error.hpp"

namespace riada {
namespace {

using Quad = std::array<float, 4>;
using Tangents = std::optional<std::vector<Tangent>>;

constexpr double most_records = 1 << 24;  // A float counts no further.
constexpr double most_bricks = 1 << 20;   // Near the surface. More would take minutes.
constexpr std::size_t bricks_in_batch = 4096;
constexpr int brick_cells = 4;
constexpr double odd_shift = 0.381966;  // Spacings. It keeps nodes off faces at round places.
constexpr Quad unused_plane{0, 0, 0, 1e9};

/// Appends runs of records to the table, and equal runs only once.
class Shelf {
 public:
  explicit Shelf(std::vector<Quad>& table) : table_(table) {}

  /// Returns its first record.
  float add(std::span<const Quad> run) {
    const std::size_t hash = std::hash<std::string_view>{}(
        {reinterpret_cast<const char*>(run.data()), run.size_bytes()});
    const auto [known, fresh] = places_.try_emplace(hash, table_.size());
    const std::span stored = std::span(table_).subspan(known->second);
    if (stored.size() >= run.size() && std::ranges::equal(stored.first(run.size()), run))
      return static_cast<float>(known->second);
    table_.insert(table_.end(), run.begin(), run.end());
    return static_cast<float>(table_.size() - run.size());
  }

 private:
  std::vector<Quad>& table_;
  std::unordered_map<std::size_t, std::size_t> places_;
};

/// Gives the faces of one flat wall one plane, though a file's floats tilt each a little.
class Flats {
 public:
  Plane common(const Plane& plane, double tolerance) {
    const auto step = [&](int a) { return std::lround(1024 * plane.normal[a]); };
    std::vector<Plane>& alike = known_[{step(0), step(1), step(2)}];
    const auto same = std::find_if(alike.rbegin(), alike.rend(), [&](const Plane& known) {
      return abs(known.height(plane.foot)) < tolerance;
    });
    return same != alike.rend() ? *same : alike.emplace_back(plane);
  }

 private:
  std::map<std::array<long, 3>, std::vector<Plane>> known_;
};

class FieldBuilder {
 public:
  FieldBuilder(const Solid& solid, const Scene& scene, double radius, std::vector<Quad>& table)
      : solid_(solid),
        region_(solid.shape, scene, solid.container),
        dimensions_(scene.dimensions),
        radius_(radius),
        table_(table),
        shelf_(table) {
    field_.spacing = scene.spacing;
    field_.bricks = {1, 1, 1};
    const double border = std::ceil(radius / scene.spacing) + 2 + odd_shift;
    for (int a = 0; a < dimensions_; ++a) {
      field_.corner[a] = -region_.convex().outer[a] - border * scene.spacing;
      const double bricks = std::ceil(-2 * field_.corner[a] / (brick_cells * scene.spacing));
      require(bricks <= most_records);
      field_.bricks[a] = static_cast<int>(bricks);
    }
    const double words = 1.0 * field_.bricks[0] * field_.bricks[1];
    require(words <= most_records);
    field_.layer = static_cast<int>(std::ceil(words / 4));
    field_.directory = static_cast<int>(table.size());
    require(field_.directory + 1.0 * field_.layer * field_.bricks[2] <= most_records);
    table.resize(table.size() + static_cast<std::size_t>(field_.layer) * field_.bricks[2]);
  }

  Facets build() {
    std::vector<Cell> bricks;
    find_bricks({}, field_.bricks, bricks);
    for (std::size_t first = 0; first < bricks.size(); first += bricks_in_batch)
      add_bricks(
          std::span(bricks).subspan(first, std::min(bricks_in_batch, bricks.size() - first)));
    return field_;
  }

 private:
  using Cell = std::array<int, 3>;

  void require(bool fits) const {
    if (fits) return;
    throw InputError(fmt::format(
        "{}: this mesh is too large for a spacing of {:g} m, since the walls of all meshes must "
        "fit in {:.0f} MiB; raise the spacing, or cut away what the fluid will not reach",
        solid_.source, field_.spacing, most_records * sizeof(Quad) / (1 << 20)));
  }

  [[nodiscard]] Point place_of(const Cell& node, int scale = 1) const {
    const auto offset = [&](int a) {
      return a < dimensions_ ? field_.corner[a] + scale * node[a] * field_.spacing : 0;
    };
    return region_.within_ends(region_.convex().center + Point::of(offset));
  }

  /// Lists the bricks from `first` up to `end` that may have the surface within the radius.
  void find_bricks(const Cell& first, const Cell& end, std::vector<Cell>& found) const {
    const Box box{vector_of(place_of(first, brick_cells)), vector_of(place_of(end, brick_cells))};
    const Hull& walls = *region_.walls();
    double reach = radius_;
    const auto gap = [&](const Box& other) { return gap_between(box, other); };
    walls.tree.search(reach, gap, [&](std::uint32_t k) {
      const Face& face = walls.faces[k];
      const Point middle = middle_of(box);
      if (gap(box_around(face.corners)) <= reach &&
          length(closest_on(face.corners, face.span(), middle) - middle) <=
              radius_ + length(sides_of(box)) / 2)
        reach = -1;
    });
    if (reach >= 0) return;

    const Cell sides{end[0] - first[0], end[1] - first[1], end[2] - first[2]};
    const auto axis = std::ranges::max_element(sides) - sides.begin();
    if (sides[axis] == 1) {
      found.push_back(first);
      return require(static_cast<double>(found.size()) <= most_bricks);
    }
    Cell lower_end = end;
    Cell upper_first = first;
    lower_end[axis] = upper_first[axis] = first[axis] + sides[axis] / 2;
    find_bricks(first, lower_end, found);
    find_bricks(upper_first, end, found);
  }

  [[nodiscard]] std::vector<Cell> nodes_of(std::span<const Cell> bricks) const {
    constexpr int side = brick_cells + 1;
    std::vector<Cell> nodes;
    for (const Cell& brick : bricks) {
      for (int k = 0; k < side * side * (dimensions_ == 3 ? side : 1); ++k) {
        nodes.push_back({brick_cells * brick[0] + k % side,
                         brick_cells * brick[1] + k / side % side,
                         brick_cells * brick[2] + k / side / side});
      }
    }
    return nodes;
  }

  [[nodiscard]] Tangents tangents_at(const Cell& node) const {
    const Point point = place_of(node);
    if (!solid_.container && region_.side(point) < 0) return {};
    const double reach = radius_ + std::sqrt(dimensions_) * field_.spacing;
    return tangents_around(*region_.walls(), point, reach, field_.spacing);
  }

  float add_set(const std::vector<Tangent>& tangents) {
    std::vector<std::pair<float, Quad>> planes;
    for (const Tangent& tangent : tangents) {
      const Plane plane =
          tangent.flat ? flats_.common(tangent.plane, 5e-4 * field_.spacing) : tangent.plane;
      // Adding 0 turns -0 into 0, so that equal sets have equal bytes.
      const auto word = [](double value) { return static_cast<float>(value) + 0.0F; };
      const Point normal = plane.normal;
      planes.push_back({word(std::round(256 * tangent.weight) / 256),
                        {word(normal[0]), word(normal[1]), word(dimensions_ == 3 ? normal[2] : 0),
                         word(plane.height(region_.convex().center))}});
    }
    std::ranges::sort(planes, std::greater{});
    planes.resize(dimensions_, {0, unused_plane});
    std::array<Quad, 4> set{};
    for (int k = 0; k < dimensions_; ++k) std::tie(set[dimensions_][k], set[k]) = planes[k];
    return shelf_.add(std::span(set).first(dimensions_ + 1));
  }

  /// The searches run in parallel, and the table is written in order.
  void add_bricks(std::span<const Cell> bricks) {
    std::vector<Cell> nodes = nodes_of(bricks);
    std::ranges::sort(nodes);
    nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
    std::vector<Tangents> found(nodes.size());
    parallel_each(
        nodes.size(), [&](std::size_t k) { found[k] = tangents_at(nodes[k]); }, 256);
    std::vector<float> sets(nodes.size());
    std::ranges::transform(found, sets.begin(),
                           [&](const Tangents& some) { return some ? add_set(*some) : 0; });

    for (const Cell& brick : bricks) {
      const std::vector<Cell> own = nodes_of({&brick, 1});
      std::vector<Quad> words((own.size() + 3) / 4);
      for (std::size_t w = 0; w < own.size(); ++w)
        words[w / 4][w % 4] = sets[std::ranges::lower_bound(nodes, own[w]) - nodes.begin()];
      const float record = shelf_.add(words);
      const int word = brick[0] + field_.bricks[0] * brick[1];
      table_[field_.directory + brick[2] * field_.layer + word / 4][word % 4] = record;
    }
    require(static_cast<double>(table_.size()) <= most_records);
  }

  const Solid& solid_;
  Region region_;
  int dimensions_;
  double radius_;
  std::vector<Quad>& table_;
  Shelf shelf_;
  Flats flats_;
  Facets field_;
};

}  // namespace

Facets add_facets(const Solid& solid, const Scene& scene, double radius,
                  std::vector<std::array<float, 4>>& table) {
  return FieldBuilder(solid, scene, radius, table).build();
}

}  // namespace riada
