#pragma once

#include "riada/mesh.hpp"

// A Surface holds only mended triangles, or their cut. To write a scene out again takes those that
// were given, so they ride along with the surface's owner.
namespace riada {

struct InlineMeshOwner {
  std::shared_ptr<const Surface> surface;
  Triangles given;

  void operator()(const Surface* /*owned*/) { surface.reset(); }
};

/// As `make_mesh`.
inline Mesh make_inline_mesh(const Triangles& triangles, const Placement& placement,
                             int dimensions) {
  Mesh mesh = make_mesh(triangles, placement, dimensions);
  mesh.surface = {mesh.surface.get(), InlineMeshOwner{mesh.surface, triangles}};
  return mesh;
}

/// As they were before the placement. Null unless `make_inline_mesh` made the mesh.
inline const Triangles* given_triangles(const Mesh& mesh) {
  const auto* owner = std::get_deleter<InlineMeshOwner>(mesh.surface);
  return owner != nullptr ? &owner->given : nullptr;
}

}  // namespace riada
