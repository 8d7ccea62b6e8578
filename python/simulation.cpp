#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "bindings.hpp"
#include "riada/error.hpp"
#include "riada/simulation.hpp"

namespace riada {
namespace {

/// A copy of its own, so that nothing the simulation does can change it.
template <class Number, class Element>
nb::object array_of(const std::vector<Element>& values) {
  const std::array<std::size_t, 2> shape{values.size(), 3};
  return nb::ndarray<nb::numpy, const Number>(values.data(), std::is_arithmetic_v<Element> ? 1 : 2,
                                              shape.data())
      .cast(nb::rv_policy::copy);
}

nb::tuple read_frame(Simulation& simulation) {
  Frame frame = [&] {
    const nb::gil_scoped_release released;
    return simulation.frame().get();
  }();
  frame.materials.resize(frame.ids.size());
  return nb::make_tuple(array_of<std::int64_t>(frame.ids), array_of<double>(frame.positions),
                        array_of<float>(frame.velocities), array_of<float>(frame.densities),
                        array_of<float>(frame.pressures), array_of<std::uint8_t>(frame.materials));
}

void advance_to(Simulation& simulation, double time) {
  {
    const nb::gil_scoped_release released;
    simulation.advance_to(time, no_signal);
  }
  if (PyErr_Occurred() != nullptr) throw nb::python_error();
}

Backend backend_named(const std::string& name) {
  for (const Backend backend : {Backend::automatic, Backend::cuda, Backend::webgpu, Backend::cpu}) {
    if (name_of(backend) == name) return backend;
  }
  throw InputError("there is no back end '" + name + "'; write auto, cuda, webgpu or cpu");
}

/// Each probe's name, and how many numbers it reads.
nb::dict probe_widths(const Scene& scene) {
  nb::dict widths;
  for (const Probe& probe : scene.probes)
    widths[probe.name.c_str()] = probe.width(scene.dimensions);
  return widths;
}

std::vector<std::string> solid_names(const Scene& scene) {
  std::vector<std::string> names(scene.solids.size());
  std::ranges::transform(scene.solids, names.begin(), &Solid::name);
  return names;
}

void define_state(nb::module_& module) {
  nb::class_<Pose>(module, "Pose")
      .def_ro("center", &Pose::center)
      .def_ro("velocity", &Pose::velocity)
      .def_ro("angular_velocity", &Pose::angular_velocity)
      .def_prop_ro("angles", &Pose::angles);
  nb::class_<Material>(module, "Material")
      .def_rw("density", &Material::density)
      .def_rw("kinematic_viscosity", &Material::kinematic_viscosity)
      .def_rw("surface_tension", &Material::surface_tension);
  nb::class_<Parameters>(module, "Parameters")
      .def_rw("gravity", &Parameters::gravity)
      .def_rw("material", &Parameters::material)
      .def_rw("sound_speed", &Parameters::sound_speed)
      .def_rw("time_step", &Parameters::time_step);
  nb::class_<Census>(module, "Census")
      .def_ro("fluid_particles", &Census::fluid_particles)
      .def_ro("particles_emitted", &Census::particles_emitted)
      .def_ro("particles_removed", &Census::particles_removed)
      .def_ro("particles_lost", &Census::particles_lost)
      .def_ro("particles_outside", &Census::particles_outside)
      .def_ro("peak_memory_bytes", &Census::peak_memory_bytes)
      .def_ro("state_hash", &Census::state_hash);
  nb::class_<Convergence>(module, "Convergence")
      .def_ro("density_iterations", &Convergence::density_iterations)
      .def_ro("divergence_iterations", &Convergence::divergence_iterations)
      .def_ro("unconverged_solves", &Convergence::unconverged_solves)
      .def_ro("worst_error", &Convergence::worst_error);
}

}  // namespace

void define_simulation(nb::module_& module) {
  define_state(module);
  nb::class_<Scene>(module, "Scene")
      .def_ro("dimensions", &Scene::dimensions)
      .def_ro("spacing", &Scene::spacing)
      .def_prop_ro("solid_names", solid_names)
      .def_prop_ro("probe_widths", probe_widths);
  module.def("load_scene", load_scene, WithoutGil());
  module.def("parse_scene", parse_scene, WithoutGil());

  const auto start = [](const Scene& scene, const std::string& backend, int threads) {
    if (threads < 0) throw InputError("threads is negative; write a count, or 0 for every core");
    return Simulation(scene, {backend_named(backend), threads});
  };
  nb::class_<Simulation>(module, "Simulation")
      .def_static("start", start, WithoutGil())
      .def("advance_to", advance_to)
      .def("frame", read_frame)
      .def("read_probes", &Simulation::read_probes, WithoutGil())
      .def("poses", &Simulation::poses, WithoutGil())
      .def("steer", &Simulation::steer, WithoutGil())
      .def("parameters", &Simulation::parameters)
      .def("change", &Simulation::change, WithoutGil())
      .def("save", &Simulation::save, WithoutGil())
      .def("restore", &Simulation::restore, WithoutGil())
      .def("census", &Simulation::census, WithoutGil())
      .def("convergence", &Simulation::convergence)
      .def_prop_ro("time", &Simulation::time)
      .def_prop_ro("steps", &Simulation::steps)
      .def_prop_ro("backend",
                   [](const Simulation& self) { return name_of(self.survey().device.backend); })
      .def_prop_ro("warnings", [](const Simulation& self) { return self.survey().warnings; });
}

}  // namespace riada
