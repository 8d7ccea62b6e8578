#pragma once

#include "geometry/region.hpp"

// The device sees a mesh as a few planes at each node of a lattice, kept in a table of records.
// Word w from record r is table[r + w / 4][w % 4], and a word may be the number of a record.
//
// - The directory has a word for each brick, x fastest: its record, or 0 if no surface is near.
// - A brick is 4 cells a side. It has a word for each of its 5^D nodes, x fastest: the record of
//   its plane set, or 0 if the node lies on the surface or in the material of a plain solid.
// - A plane set is D records (nx, ny, nz, offset) and one of their weights. n · x + offset is the
//   distance of x, measured from the shape's centre, and it is positive on the node's side.
//   An unused plane is (0, 0, 0, 1e9), with weight 0.
namespace riada {

struct Facets {
  Vector corner{};              ///< Node 0, measured from `Region::convex().center`.
  double spacing = 0;           ///< m between nodes.
  std::array<int, 3> bricks{};  ///< Along each axis. 1 along z in 2D.
  int directory = 0;            ///< Its first record.
  int layer = 0;                ///< Records in one z layer of the directory.
};

/// Appends the field of a solid that is a mesh, for an interaction radius in m. Record 0 must be
/// there already. Throws InputError if the table would pass 2^24 records.
Facets add_facets(const Solid& solid, const Scene& scene, double radius,
                  std::vector<std::array<float, 4>>& table);

}  // namespace riada
