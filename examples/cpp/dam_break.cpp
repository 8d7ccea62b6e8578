// Builds a scene in code, runs it, and changes gravity on the way.
#include <algorithm>
#include <iostream>
#include <riada/simulation.hpp>

double front_of(riada::Simulation& simulation) {
  const riada::Frame frame = simulation.frame().get();
  const double front = std::ranges::max(frame.positions)[0];
  std::cout << "At " << frame.time << " s the front is at " << front << " m\n";
  return front;
}

int main() {
  riada::Scene scene{.spacing = 0.02, .duration = 1};
  scene.fluids.push_back({.shape = riada::Box{{0, 0, 0}, {0.2, 0.1, 0.3}}});
  scene.solids.push_back({.shape = riada::Box{{0, 0, 0}, {1, 0.1, 0.5}}, .container = true});

  riada::Simulation simulation(scene, {.backend = riada::Backend::cpu});
  simulation.advance_to(0.1);
  const double early = front_of(simulation);

  riada::Parameters parameters = simulation.parameters();
  parameters.gravity = {0, 0, -1.62};
  simulation.change(parameters);
  simulation.advance_to(0.2);
  return early > 0.2 && front_of(simulation) > early ? 0 : 1;
}
