// What a body needs of its shape: mass, contact points and a pose.

#include "geometry/mass.hpp"
#include "meshes.hpp"
#include "riada/simulation.hpp"

namespace riada {
namespace {

std::vector<Shape> shapes_in(int dimensions) {
  const double z = dimensions - 2;
  return {Box{{1, 2, z}, {2, 2.5, 1.7 * z}}, Sphere{{1, 2, z}, 0.4},
          Cylinder{{1, 2, z}, {1.5, 2.8, 0.6 * z}, 0.3}};
}

TEST(Mass, OfABoxIsTheTextbooks) {
  const MassProperties mass = mass_properties(Box{{0, 0, 0}, {1, 2, 3}}, 3);
  EXPECT_DOUBLE_EQ(mass.volume, 6);
  EXPECT_DOUBLE_EQ(mass.area, 22);
  EXPECT_DOUBLE_EQ(mass.inertia[0][0], 6.0 * (4 + 9) / 12);
}

TEST(Mass, OfEachShapeIsThatOfItsTriangles) {
  for (const int dimensions : {2, 3}) {
    for (const Shape& shape : shapes_in(dimensions)) {
      const MassProperties exact = mass_properties(shape, dimensions);
      const MassProperties mesh =
          mass_properties(make_mesh(triangles_of(shape, dimensions), {}, dimensions), dimensions);
      EXPECT_NEAR(mesh.volume / exact.volume, 1, 0.01);
      EXPECT_NEAR(mesh.area / exact.area, 1, 0.01);
      EXPECT_LT(length(mesh.centroid - exact.centroid), 1e-9);
      for (int a = 0; a < 3; ++a)
        EXPECT_LT(length(mesh.inertia[a] - exact.inertia[a]), 0.015 * exact.inertia[2][2]);
    }
  }
}

TEST(Outline, FacesOutward) {
  for (const Shape& shape : shapes_in(3)) {
    const auto [vertices, corners] = triangles_of(shape, 3);
    const Point middle = mass_properties(shape, 3).centroid;
    for (const auto& [a, b, c] : corners) {
      const Face face{{point_of(vertices[a]), point_of(vertices[b]), point_of(vertices[c])}};
      ASSERT_GT(dot(face.span(), face.center() - middle), 0);
    }
  }
}

double gap_to(const std::vector<Point>& points, const Point& point) {
  double gap = endless;
  for (const Point& other : points) gap = std::min(gap, length(other - point));
  return gap;
}

TEST(ContactPoints, LieEvenlyAndSymmetricallyJustInside) {
  constexpr double spacing = 0.05;
  for (const int dimensions : {2, 3}) {
    std::vector<Shape> shapes = shapes_in(dimensions);
    for (std::size_t k = 0; k < 3; ++k)
      shapes.emplace_back(make_mesh(triangles_of(shapes[k], dimensions), {}, dimensions));
    for (const Shape& shape : shapes) {
      const std::vector<Point> points = contact_points(shape, dimensions, spacing);
      const MassProperties mass = mass_properties(shape, dimensions);
      const Region region(shape, scene_at(spacing, dimensions));
      EXPECT_NEAR(points.size() * std::pow(1.5 * spacing, dimensions - 1) / mass.area, 1.15, 0.2);
      for (const Point& point : points) {
        ASSERT_NEAR(region.distance(point), -spacing / 4, spacing / 50);
        ASSERT_LT(gap_to(points, 2.0 * mass.centroid - point), spacing / 20);
      }
    }
  }
}

TEST(ContactPoints, TakeInTheCornersOfATurnedMesh) {
  const Placement turn{.rotate = {10, 20, 30}};
  const std::vector<Point> points = contact_points(meshed(unit_box, turn), 3, 0.04);
  const Box inner{{0.01, 0.01, 0.01}, {0.99, 0.99, 0.99}};
  for (const Vector& corner : triangles_of(meshed(inner, turn), 3).vertices)
    EXPECT_LT(gap_to(points, point_of(corner)), 1e-6);
}

TEST(ContactPoints, AreFewOnALargeShape) {
  for (const Shape& shape : shapes_in(3))
    EXPECT_NEAR(contact_points(shape, 3, 1e-3).size(), 3200, 900);
}

/// Of a turn about x, then y, then z.
Pose pose_at(const Vector& degrees) {
  const auto half = [&](int a) { return degrees[a] * std::numbers::pi / 360; };
  const Point c = Point::of([&](int a) { return std::cos(half(a)); });
  const Point s = Point::of([&](int a) { return std::sin(half(a)); });
  return {.rotation = {
              c[0] * c[1] * c[2] + s[0] * s[1] * s[2], s[0] * c[1] * c[2] - c[0] * s[1] * s[2],
              c[0] * s[1] * c[2] + s[0] * c[1] * s[2], c[0] * c[1] * s[2] - s[0] * s[1] * c[2]}};
}

TEST(Pose, CarriesAPointAboutTheCentre) {
  Pose pose = pose_at({0, 0, 90});
  pose.drawn_center = {1, 0, 0};
  pose.center = {5, 5, 5};
  EXPECT_LT(length(point_of(pose.carry({3, 0, 1})) - Point{{5, 7, 6}}), 1e-12);
}

TEST(Pose, GivesBackItsAngles) {
  for (const Vector& degrees :
       {Vector{}, {10, 20, 30}, {-170, -80, 160}, {0, 90, 40}, {0, -90, 40}})
    EXPECT_LT(length(point_of(pose_at(degrees).angles()) - point_of(degrees)), 1e-6);
}

}  // namespace
}  // namespace riada
