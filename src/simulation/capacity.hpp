#pragma once

#include "simulation/setup.hpp"

// How much a scene may come to hold, and whether that fits.
namespace riada {

inline bool deletes(const Scene& scene) { return !scene.sinks.empty() || !scene.outlets.empty(); }

/// The box that the fluid stays in, if there is one.
std::optional<Box> enclosure_of(const Scene& scene, std::optional<Box> at_the_start);

/// A scene that deletes particles may never hold all that it emits, nor a tank more than its fill.
double most_particles_of(const Scene& scene, const std::optional<Box>& enclosure, double start);

/// Whether a run that starts with so many particles may use up the ids of 32 bits.
bool needs_wide_ids(const Scene& scene, double start);

/// Returns the bytes that the device needs for this rank.
std::size_t require_memory(const Scene& scene, const Setup& setup, double count);

void require_sound_sizes(const Scene& scene, const Box& bounds, double radius);

}  // namespace riada
