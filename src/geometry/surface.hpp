#pragma once

#include <memory>

#include "geometry/hull.hpp"

namespace riada {

/// Throws InputError above the limit of 5 million.
void require_few_triangles(std::size_t count);

/// Where the triangles of a mesh do not close.
struct Gap {
  Box bounds;
  double area;  ///< In 2D, its length.
  bool wide;    ///< Its shell lacks a tenth or more of its area.
  bool roomy;   ///< With caps, its shell would hold something.
};

/// A mesh, mended and made ready for searches.
class Surface {
 public:
  /// Throws InputError.
  Surface(Triangles triangles, int dimensions);

  /// As a container or a fluid: every hole has a cap.
  [[nodiscard]] const Hull& closed() const { return closed_ ? *closed_ : *solid_; }

  /// As a plain solid: a shell with wide gaps is a sheet.
  [[nodiscard]] const Hull& solid() const { return *solid_; }

  [[nodiscard]] const std::vector<Gap>& gaps() const { return gaps_; }

 private:
  std::unique_ptr<Hull> solid_;
  std::unique_ptr<Hull> closed_;  // If it differs.
  std::vector<Gap> gaps_;
};

/// Takes points of a file into the scene.
void place(std::span<Vector> points, const Placement& placement);

}  // namespace riada
