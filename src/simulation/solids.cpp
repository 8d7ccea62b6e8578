#include "simulation/solids.hpp"

#include "geometry/facets.hpp"
#include "geometry/mass.hpp"
#include "geometry/outline.hpp"
#include "physics/flock.hpp"
#include "program/storage.hpp"
#include "riada/error.hpp"
#include "simulation/flocks.hpp"
#include "simulation/materials.hpp"

namespace riada {
namespace {

/// A free body's mass, and its inertia about its centre.
struct Heft {
  double mass;
  Matrix<double, 3> inertia;
  double agility;
  double lightness;
};

/// A centre that is not the centroid moves the mass, and leaves its spread as the shape's.
Heft heft_of(const Solid& solid, const Body& body, const Scene& scene, double radius) {
  const MassProperties shape = mass_properties(solid.shape, scene.dimensions);
  Heft heft{body.mass.value_or(body.density.value_or(0) * shape.volume), {}, 0, 0};
  if (!(heft.mass > 0 && shape.volume > 0)) {
    throw InputError(solid.source + ": a free body needs a volume; close its mesh");
  }
  double ease = 1 / heft.mass;
  for (int k = 0; k < 3; ++k) {
    heft.inertia.rows[k] =
        body.inertia ? point_of((*body.inertia)[k]) : (heft.mass / shape.volume) * shape.inertia[k];
    if (scene.dimensions == 3 || k == 2)
      ease = std::max(ease, shape.inertia[k][k] / shape.volume / heft.inertia.rows[k][k]);
  }
  heft.agility = ease;
  heft.lightness = scene.material.density / blend_of(scene).least_ease * shape.area * radius * ease;
  return heft;
}

/// It counts from its value at t = 0, so that the solid starts where it is drawn.
Signal<float> add_motion(StageWriter& writer, const Variation& variation, double scale) {
  Signal<float> signal = writer.add_signal(variation, scale);
  signal.constant -= writer.value_of(signal, 0);
  return signal;
}

void set_free(Build<float>& build, const Heft& heft, const Body& body, int dimensions) {
  const auto& rows = heft.inertia.rows;
  const double trace = rows[0][0] + rows[1][1] + rows[2][2];
  build.inverse_mass = narrow(1 / heft.mass);
  build.agility = narrow(heft.agility);
  build.inverse_moment = narrow(1 / trace);
  for (int k = 0; k < 3; ++k) {
    build.inertia.rows[k] = narrow((1 / trace) * rows[k]);
    build.free_along[k] = flag<float>(!body.locked[k] && k < dimensions);
    build.free_about[k] = flag<float>(!body.locked[3 + k] && (dimensions == 3 || k == 2));
  }
}

template <int D>
FacetField<float, D> add_mesh(StageWriter& writer, const Solid& solid, const Scene& scene,
                              double radius) {
  if (!std::holds_alternative<Mesh>(solid.shape)) return {};
  const Facets facets = add_facets(solid, scene, radius, writer.data.lookups);
  return {narrow<D>(point_of(facets.corner)),
          Vec<float, D>::of([&](int a) { return static_cast<float>(facets.bricks[a]); }),
          narrow(1 / facets.spacing), static_cast<float>(facets.directory),
          static_cast<float>(facets.layer)};
}

bool is_measured(const Scene& scene, std::size_t solid) {
  return scene.solids[solid].body || std::ranges::any_of(scene.probes, [&](const Probe& probe) {
           return probe.reads_load() && probe.solid == solid;
         });
}

/// Their boxes hold everything until a pass bounds them.
template <int D>
void add_flocks(StageWriter& writer, const Scene& scene, std::vector<Build<float>>& builds) {
  using Row = Flock<float, D>;
  const auto far = Vec<float, D>::of([](int) { return Row::endless; });
  std::vector<Row> flocks;
  std::size_t listed = 0;
  for (const std::vector<std::uint32_t>& solids : flocks_of(scene)) {
    flocks.push_back(
        {-1.0f * far, far, static_cast<float>(listed), static_cast<float>(solids.size())});
    for (const std::uint32_t solid : solids) builds[listed++].listed = static_cast<float>(solid);
  }
  writer.directory.flocks = writer.add(flocks);
}

template <int D>
void add_rows(StageWriter& writer, const Scene& scene, double radius) {
  const std::vector<Region> regions = solid_regions(scene);
  std::vector<Barrier<float, D>> barriers(regions.size());
  std::vector<Build<float>> builds(regions.size());
  std::vector<Mover<float>> movers(regions.size());
  for (std::size_t k = 0; k < regions.size(); ++k) {
    const Solid& solid = scene.solids[k];
    const Point center = center_of(solid, D);
    Build<float>& build = builds[k];
    build.arm = narrow(regions[k].convex().center - center);
    build.translation = add_motion(writer, solid.translation, 1);
    build.rotation = add_motion(writer, solid.rotation, radians_per_degree);

    Mover<float>& mover = movers[k];
    for (int a = 0; a < 3; ++a) mover.center[a].value = narrow(center[a] - writer.origin[a]);
    mover.velocity = narrow(point_of(solid.velocity));
    mover.spin = narrow(radians_per_degree * point_of(solid.angular_velocity));
    const auto stage = stage_over<float>(writer.data, nullptr, writer.data.lookups.data(), nullptr);
    mover.follow(build.translation.at(stage, 0), build.rotation.at(stage, 0));

    Barrier<float, D>& barrier = barriers[k];
    barrier.shape = writer.place<D>(regions[k].convex());
    barrier.goal = mover.goal<D>(build);
    barrier.shape.center = barrier.goal.center;
    barrier.carriage.axes = barrier.goal.axes;
    mover.drive(barrier.carriage, build);
    barrier.facets = add_mesh<D>(writer, solid, scene, radius);
    barrier.slide = narrow<D>(point_of(solid.slide.velocity));
    barrier.slide_side = narrow<D>((solid.container ? 1.0 : -1.0) * point_of(solid.slide.face));
    barrier.no_slip = flag<float>(solid.wall == Wall::no_slip);
    barrier.hollow = flag<float>(solid.container);
    barrier.measured = flag<float>(is_measured(scene, k));
    barrier.firmness = barrier.cushion = 1;
    barrier.wetting = narrow(std::cos(radians_per_degree * solid.contact_angle));
    writer.directory.measured = std::max(writer.directory.measured, barrier.measured);
    if (!solid.body) continue;
    const Heft heft = heft_of(solid, *solid.body, scene, radius);
    set_free(build, heft, *solid.body, D);
    barrier.firmness = narrow(std::min(1.0, 2 / heft.lightness));
    barrier.cushion = std::min(barrier.firmness, 0.1f);  // It yields, and damping would brake it.
  }
  add_flocks<D>(writer, scene, builds);
  writer.directory.barriers = writer.add(barriers);
  writer.directory.builds = writer.add(builds);
  writer.directory.movers = writer.add(movers);
}

}  // namespace

Point center_of(const Solid& solid, int dimensions) {
  return solid.center ? point_of(*solid.center) : mass_properties(solid.shape, dimensions).centroid;
}

double lightness_of(const Scene& scene, double radius) {
  double lightness = 0;
  for (const Solid& solid : scene.solids) {
    if (solid.body)
      lightness = std::max(lightness, heft_of(solid, *solid.body, scene, radius).lightness);
  }
  return lightness;
}

int add_solids(StageWriter& writer, const Scene& scene, double radius) {
  (scene.dimensions == 2 ? add_rows<2> : add_rows<3>)(writer, scene, radius);
  writer.data.sums += scene.solids.size() * static_cast<std::size_t>(Slot::count);
  writer.directory.contact_points = writer.next_record();
  for (std::size_t k = 0; k < scene.solids.size(); ++k) {
    const Solid& solid = scene.solids[k];
    if (!solid.body || scene.solids.size() == 1) continue;
    const Point center = center_of(solid, scene.dimensions);
    for (const Point& point : contact_points(solid.shape, scene.dimensions, scene.spacing))
      writer.add_record(point - center, static_cast<double>(k));
  }
  return static_cast<int>(writer.next_record() - writer.directory.contact_points);
}

Pose pose_of(const Mover<float>& mover, const Vector& drawn_center, const Vector& origin) {
  const Stance<float>& stance = mover.stance;
  const Point axis = widen(stance.rotation.vector);
  return {drawn_center,
          vector_of(point_of(origin) + widen(stance.center)),
          {stance.rotation.real, axis[0], axis[1], axis[2]},
          vector_of(widen(stance.velocity)),
          vector_of((1 / radians_per_degree) * widen(stance.spin))};
}

}  // namespace riada
