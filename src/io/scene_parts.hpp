#pragma once

#include <vector>

#include "riada/scene.hpp"

// The parts of a scene that may come from other files, each kind in a fixed order.
namespace riada {

inline std::vector<Mesh*> meshes_of(Scene& scene) {
  std::vector<Mesh*> meshes;
  for (Fluid& fluid : scene.fluids) meshes.push_back(std::get_if<Mesh>(&fluid.shape));
  for (Solid& solid : scene.solids) meshes.push_back(std::get_if<Mesh>(&solid.shape));
  for (Zone& sink : scene.sinks) meshes.push_back(std::get_if<Mesh>(&sink.shape));
  for (Zone& absorber : scene.absorbers) meshes.push_back(std::get_if<Mesh>(&absorber.shape));
  std::erase(meshes, nullptr);
  return meshes;
}

inline std::vector<Variation*> variations_of(Scene& scene) {
  std::vector<Variation*> variations{&scene.gravity_variation};
  for (Solid& solid : scene.solids)
    variations.insert(variations.end(), {&solid.translation, &solid.rotation});
  for (Emitter& emitter : scene.emitters) variations.push_back(&emitter.variation);
  return variations;
}

}  // namespace riada
