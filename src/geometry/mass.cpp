#include "geometry/mass.hpp"

#include <numbers>

#include "geometry/surface.hpp"

namespace riada {
namespace {

using Tensor = std::array<Point, 3>;

void add_outer(Tensor& sum, double weight, const Point& v) {
  for (int a = 0; a < 3; ++a) sum[a] += (weight * v[a]) * v;
}

/// From the integral of x xᵀ about the centroid.
Tensor inertia_from(const Tensor& spread) {
  const double trace = spread[0][0] + spread[1][1] + spread[2][2];
  Tensor inertia;
  for (int a = 0; a < 3; ++a) inertia[a] = trace * along_axis(a) - spread[a];
  return inertia;
}

/// Of a ball in 1, 2 or 3 dimensions.
double ball_volume(double radius, int dimensions) {
  constexpr std::array unit_volumes{2.0, std::numbers::pi, std::numbers::pi * 4 / 3};
  return std::pow(radius, dimensions) * unit_volumes[dimensions - 1];
}

MassProperties of(const Box& box, int dimensions) {
  const Point sides = sides_of(box);
  MassProperties mass{sides[0] * sides[1] * (dimensions == 3 ? sides[2] : 1), 0, middle_of(box)};
  Tensor spread;
  for (int a = 0; a < dimensions; ++a) {
    mass.area += 2 * mass.volume / sides[a];
    spread[a][a] = mass.volume * power<2>(sides[a]) / 12;
  }
  mass.inertia = inertia_from(spread);
  return mass;
}

MassProperties of(const Sphere& sphere, int dimensions) {
  const double volume = ball_volume(sphere.radius, dimensions);
  Tensor spread;
  for (int a = 0; a < dimensions; ++a)
    spread[a][a] = volume * power<2>(sphere.radius) / (dimensions + 2);
  return {volume, dimensions * volume / sphere.radius, point_of(sphere.center),
          inertia_from(spread)};
}

MassProperties of(const Cylinder& cylinder, int dimensions) {
  const Point span = point_of(cylinder.to) - point_of(cylinder.from);
  const double end = ball_volume(cylinder.radius, dimensions - 1);
  const double volume = end * length(span);
  const double across = volume * power<2>(cylinder.radius) / (dimensions + 1);
  Tensor spread;
  for (int a = 0; a < dimensions; ++a) spread[a][a] = across;
  add_outer(spread, volume * dot(span, span) / 12 - across, direction_of(span));
  return {volume, 2 * end + (dimensions - 1) * volume / cylinder.radius,
          point_of(cylinder.from) + 0.5 * span, inertia_from(spread)};
}

MassProperties of(const Mesh& mesh, int dimensions) {
  return mass_properties(mesh.surface->closed().faces, dimensions);
}

}  // namespace

MassProperties mass_properties(const Shape& shape, int dimensions) {
  return std::visit([&](const auto& form) { return of(form, dimensions); }, shape);
}

// For f of degree k in x, the integral over a volume is that of f x·n / (D + k) over its surface.
// On a triangle, the middles of the sides integrate up to degree 2 exactly.
MassProperties mass_properties(std::span<const Face> faces, int dimensions) {
  const Point origin = middle_of(box_around(faces, dimensions));
  MassProperties mass;
  Point moment;
  Tensor spread;
  for (const Face& face : faces) {
    mass.area += face.area();
    const double flux = face.sheet ? 0 : dot(face.corners[0] - origin, face.span());
    mass.volume += flux / dimensions;
    for (int k = 0; k < 3; ++k) {
      Point x = 0.5 * (face.corners[k] + face.corners[(k + 1) % 3]) - origin;
      if (dimensions == 2) x[2] = 0;
      moment += (flux / (3 * (dimensions + 1))) * x;
      add_outer(spread, flux / (3 * (dimensions + 2)), x);
    }
  }
  const Point shift = mass.volume == 0 ? Point{} : (1 / mass.volume) * moment;
  add_outer(spread, -mass.volume, shift);
  mass.centroid = origin + shift;
  mass.inertia = inertia_from(spread);
  return mass;
}

}  // namespace riada
