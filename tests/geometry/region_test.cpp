#include "geometry/region.hpp"

#include <gtest/gtest.h>

namespace riada {
namespace {

TEST(Region, MeasuresFromTheSurface) {
  const Region ball(Sphere{{1, 0, 0}, 0.5}, Scene{});
  EXPECT_DOUBLE_EQ(ball.distance({{3, 0, 0}}), 1.5);
  EXPECT_DOUBLE_EQ(ball.distance({{1.25, 0, 0}}), -0.25);
}

}  // namespace
}  // namespace riada
