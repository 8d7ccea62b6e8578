#pragma once

#include "geometry/atlas.hpp"
#include "geometry/swarm.hpp"

namespace riada {

/// What becomes of a point of a block.
enum class Fate { outside, in_solid, in_earlier_block, repeated, uncontained, contained };

constexpr bool is_kept(Fate fate) { return fate >= Fate::uncontained; }

/// The blocks and the solids of a scene at its start, for the questions that filling asks.
class Site {
 public:
  explicit Site(const Scene& scene);

  /// As `Region::side`, for a block as its container trims it. No point is inside a cloud.
  [[nodiscard]] int side(std::size_t block, const Point& point, double margin) const;

  [[nodiscard]] Fate fate(std::size_t block, const Point& point) const;

  /// Whether no surface that matters to a block is within `radius`.
  [[nodiscard]] bool is_clear(std::size_t block, const Point& point, double radius) const;

  /// Moves a point out to half a spacing from the walls, where they balance its neighbours. In a
  /// gap too narrow for that, it stays.
  [[nodiscard]] Point fitted(const Point& point) const;

  /// A block's density over that of the first material.
  [[nodiscard]] double heaviness(std::size_t block) const {
    return scene_.material_at(scene_.fluids[block].material).density / scene_.material.density;
  }

  /// The hydrostatic pressure at a point of a block, over that first density, in m²/s².
  [[nodiscard]] double head(std::size_t block, const Point& point) const;

  /// The same for each particle of a cloud, over its own density.
  [[nodiscard]] std::vector<double> heads(const Swarm& swarm) const;

  /// Whether a particle here has empty space beside it.
  [[nodiscard]] bool is_exposed(const Point& point) const;

  [[nodiscard]] bool is_contained(const Point& point) const;

  /// Of a block that is a cloud.
  [[nodiscard]] const Swarm& swarm(std::size_t block) const { return *swarms_[block]; }

 private:
  /// In metres, and the same weighted by `heaviness`.
  struct Reach {
    double length = 0;
    double weight = 0;
  };

  [[nodiscard]] Reach reach(std::size_t block, const Point& point, const Point& direction) const;
  [[nodiscard]] bool is_borne(const Point& point, const Point& bottom) const;
  [[nodiscard]] bool is_empty(const Point& beside, const Point& particle) const;

  const Scene& scene_;
  std::vector<Region> solids_;
  std::vector<Region> blocks_;
  std::vector<std::unique_ptr<Swarm>> swarms_;
  Atlas solid_places_;
  Atlas block_places_;
  Point gravity_;
};

}  // namespace riada
