#pragma once

#include "geometry/region.hpp"
#include "simulation/stage_writer.hpp"

// A scene's emitters, outlets, sinks and absorbers as rows of the stage.
namespace riada {

/// The particles that an emitter adds at once.
struct Layer {
  std::vector<Point> points;  ///< Half a spacing before the opening, and clear of the solids.
  double pitch;               ///< From one layer to the next. It makes the flow rate exact.
};

/// Throws InputError if the solids leave no room for one particle.
Layer layer_of(const Emitter& emitter, const Scene& scene);

/// How many particles the emitters add within the scene's duration, at most.
double most_emitted(const Scene& scene);

/// Returns the most particles that one step can add.
std::size_t add_openings(StageWriter& writer, const Scene& scene, double radius);

}  // namespace riada
