#pragma once

#include "physics/rigid.hpp"
#include "riada/simulation.hpp"
#include "simulation/stage_writer.hpp"

// A scene's solids as rows of the stage, and back.
namespace riada {

/// What it turns about, as it is drawn.
Point center_of(const Solid& solid, int dimensions);

/// The greatest of Settings::lightness over the free bodies.
double lightness_of(const Scene& scene, double radius);

/// Returns the number of contact points.
int add_solids(StageWriter& writer, const Scene& scene, double radius);

inline Mover<float>& mover_in(std::vector<float>& rows, std::size_t solid) {
  return row_in<Mover<float>>(rows, &Directory<float>::movers, solid);
}

Pose pose_of(const Mover<float>& mover, const Vector& drawn_center, const Vector& origin);

}  // namespace riada
