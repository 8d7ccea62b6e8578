#include "io/preview.hpp"

#include <gtest/gtest.h>
#include <png.h>

#include <algorithm>

#include "geometry/outline.hpp"
#include "io/sight_line.hpp"
#include "riada/mesh.hpp"
#include "scratch_folder.hpp"

namespace riada {
namespace {

Scene scene_in(int dimensions, double spacing = 0.05) {
  Scene scene;
  scene.dimensions = dimensions;
  scene.spacing = spacing;
  return scene;
}

/// A unit square or cube of fluid that moves at `speed`, with its lowest corner at `corner`.
Frame block(const Scene& scene, const Vector& corner = {}, float speed = 0) {
  const int side = static_cast<int>(1 / scene.spacing);
  Frame frame;
  for (int i = 0; i < std::pow(side, scene.dimensions); ++i) {
    Vector position = corner;
    for (int axis = 0, rest = i; axis < scene.dimensions; ++axis, rest /= side) {
      position[axis] += (rest % side + 0.5) * scene.spacing;
    }
    frame.positions.push_back(position);
    frame.velocities.push_back({speed, 0, 0});
  }
  return frame;
}

class Preview : public InScratchFolder {
 protected:
  /// The shares of the picture in the colours of slow and of fast fluid, and of plain solids.
  struct Shares {
    double blue = 0;
    double red = 0;
    double grey = 0;
  };

  Shares draw(const Scene& scene, const std::vector<Frame>& frames) {
    std::vector<Moment> moments(frames.size());
    std::ranges::transform(frames, moments.begin(),
                           [&](const Frame& frame) { return capture_moment(frame, scene); });
    const std::filesystem::path path = folder / "preview.png";
    write_preview(path, moments, scene, 1);

    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    EXPECT_TRUE(png_image_begin_read_from_file(&image, path.c_str()));
    std::vector<std::array<png_byte, 3>> pixels(image.width * image.height);
    EXPECT_TRUE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr));
    Shares shares;
    for (const auto& [red, green, blue] : pixels) {
      if (blue > red + 70) shares.blue += 1.0 / pixels.size();
      if (red > green + 70) shares.red += 1.0 / pixels.size();
      if (red > blue && red < blue + 10) shares.grey += 1.0 / pixels.size();
    }
    return shares;
  }
};

TEST_F(Preview, ColoursFluidBySpeed) {
  for (const Scene& scene : {scene_in(2), scene_in(3)}) {
    const Shares shares = draw(scene, {block(scene), block(scene, {}, 2)});
    EXPECT_GT(shares.blue, 0.1);
    EXPECT_NEAR(shares.red, shares.blue, 0.02);
  }
}

TEST_F(Preview, TellsMaterialsApart) {
  Scene scene = scene_in(2);
  scene.other_materials.resize(3);
  Frame frame = block(scene);
  for (const Vector& position : frame.positions)
    frame.materials.push_back(position[0] < 0.5 ? 0 : 3);
  const Shares shares = draw(scene, {frame});
  EXPECT_GT(shares.blue, 0.05);
  EXPECT_NEAR(shares.red, shares.blue, 0.02);
}

TEST_F(Preview, ShowsFluidInsideAClosedContainer) {
  Scene scene = scene_in(3);
  scene.solids.push_back({"tank", Box{{0, 0, 0}, {1, 1, 1}}, true});
  EXPECT_GT(draw(scene, {block(scene)}).blue, 0.1);
}

TEST_F(Preview, FollowsFluidThatFallsFar) {
  const Scene scene = scene_in(2);
  const Shares shares = draw(scene, {block(scene), block(scene, {0, -5000, 0}, 300)});
  EXPECT_GT(shares.blue, 0.05);
  EXPECT_GT(shares.red, 0.05);
}

TEST_F(Preview, IsNotFramedByStraySprayOrAVastFloor) {
  Scene scene = scene_in(2);
  scene.solids.push_back({"floor", Box{{-1e4, -1, 0}, {1e4, 0, 0}}});
  Frame frame = block(scene);
  frame.positions.front() = {1e6, 1e6, 0};
  EXPECT_GT(draw(scene, {frame}).blue, 0.1);
}

TEST_F(Preview, OfNoFluidHoldsOnlyTheLegend) {
  EXPECT_LT(draw(scene_in(3), {Frame{}}).blue, 0.005);
}

TEST_F(Preview, DrawsAMeshAsTheShapeThatItCameFrom) {
  for (Scene scene : {scene_in(2), scene_in(3)}) {
    const Box box{{1.2, 0, 0}, {2, 0.7, 0.5 * (scene.dimensions - 2)}};
    scene.solids.push_back({"block", box});
    const double grey = draw(scene, {block(scene)}).grey;
    EXPECT_GT(grey, 0.03);
    scene.solids[0].shape = make_mesh(triangles_of(box, scene.dimensions), {}, scene.dimensions);
    EXPECT_NEAR(draw(scene, {block(scene)}).grey, grey, 0.002);
  }
}

TEST_F(Preview, DrawsASolidWhereItsPoseHasIt) {
  Scene scene = scene_in(3);
  scene.solids.push_back({"block", Box{{1.2, 0, 0}, {1.6, 1, 0.5}}});
  Frame frame = block(scene);
  const Shares drawn_there = draw(scene, {frame});

  scene.solids[0].shape = Box{{10, 0, 0}, {11, 0.4, 0.5}};
  frame.poses.push_back({{10.5, 0.2, 0}, {1.4, 0.5, 0}, {std::sqrt(0.5), 0, 0, std::sqrt(0.5)}});
  const Shares moved_there = draw(scene, {frame});
  EXPECT_NEAR(moved_there.grey, drawn_there.grey, 1e-4);
  EXPECT_NEAR(moved_there.blue, drawn_there.blue, 1e-4);
}

TEST_F(Preview, IsFramedByTheSolidsAndTheFluidThatComesLater) {
  Scene scene = scene_in(2);
  scene.solids.push_back({"floor", Box{{100, -0.5, 0}, {101, 0, 0}}});
  EXPECT_GT(draw(scene, {Frame{}}).grey, 0.1);
  const Shares shares = draw(scene, {Frame{}, block(scene, {100, 0, 0})});
  EXPECT_GT(shares.blue, 0.05);
  EXPECT_NEAR(shares.grey, shares.blue, 0.02);
}

TEST(Moment, KeepsOnlyTheParticlesInFront) {
  const Scene scene = scene_in(3, 1.0 / 80);
  const Frame frame = block(scene);
  EXPECT_LT(capture_moment(frame, scene).drops.size(), frame.positions.size() / 4);
}

TEST(SightLine, CrossesEachShapeAlongItsChord) {
  const View along_z = View::of(2);
  const auto chord = [&](const Shape& shape, double x) {
    Raster<Passage> passages(1, 1);
    pierce(shape, along_z, {x, 0, 1}, passages);
    const Passage& passage = passages(0, 0);
    return passage.entry.face < 0 ? -1 : passage.exit.depth - passage.entry.depth;
  };
  const Box box{{-5, -1, 1}, {5, 1, 4}};
  const Sphere sphere{{0, 0, 0}, 5};
  const Cylinder cylinder{{0, -1, 0}, {0, 1, 0}, 5};
  EXPECT_DOUBLE_EQ(chord(box, 3), 3);
  EXPECT_DOUBLE_EQ(chord(make_mesh(triangles_of(box, 3)), 3), 3);
  EXPECT_DOUBLE_EQ(chord(sphere, 3), 8);
  EXPECT_DOUBLE_EQ(chord(cylinder, 3), 8);
  for (const Shape& shape : std::vector<Shape>{box, sphere, cylinder})
    EXPECT_EQ(chord(shape, 6), -1);
}

}  // namespace
}  // namespace riada
