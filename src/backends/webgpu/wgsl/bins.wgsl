// The grid and the hash. riada/detail/grid.hpp explains them.

const bins_per_block_row = 128u;
const bins_per_block = 2048u;

fn code_of(ticks: vec3u) -> u32 {
  return (ticks.x << 24u) | ((ticks.y % 64u) << 16u) | (ticks.z % 64u);
}

fn bin_at(column: u32, y: u32, z: u32) -> u32 {
  if world.slots == 0u {
    return column + u32(world.cells.x) * 4u * (y + u32(world.cells.y) * z);
  }
  let shift = world.block_shift;
  let hash = column / bins_per_block_row * 0x1778BEC7u + (y >> shift.y) * 0xA9B32CD3u + (z >> shift.z) * 0x992B620Bu;
  let slot = u32(high_product(vec3i(i32(hash >> 1u)), vec3i(i32(2u * world.slots))).x);
  let row = (y & ((1u << shift.y) - 1u)) | ((z & ((1u << shift.z) - 1u)) << shift.y);
  return slot * bins_per_block + row * bins_per_block_row + column % bins_per_block_row;
}

fn bin_of(ticks: vec3u) -> u32 {
  return bin_at(ticks.x >> 4u, ticks.y >> 6u, ticks.z >> 6u);
}
