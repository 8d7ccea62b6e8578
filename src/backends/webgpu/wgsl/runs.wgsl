// Calls `visit_run(begin, end, sieve)` with sorted positions, as Grid::for_each_run does with bins.

@bind var<storage, read> starts: array<u32>;

struct Sieve {
  center: u32,
  limit: i32,
}

struct Side {
  cell: i32,
  offset: i32,
  gap: i32,
}

fn side_of(cells: i32, wraps: u32, tick: u32, step: i32) -> Side {
  var cell = i32(tick >> 6u) + step;
  if cell == cells {
    cell = select(-1, 0, wraps != 0u);
  } else if cell < 0 && wraps != 0u {
    cell = cells - 1;
  }
  let offset = i32(tick % 64u) - step * 64;
  return Side(cell, offset, max(0, max(-offset - 1, offset - 64)));
}

fn visit_row(x: u32, half_chord: i32, y: Side, z: Side, sieve: Sieve) {
  let columns = world.cells.x * 4;
  var next = i32(x >> 4u) + ((i32(x % 16u) - half_chord) >> 4u);
  var end = i32(x >> 4u) + ((i32(x % 16u) + half_chord) >> 4u) + 1;
  if world.wraps.x == 0u {
    next = max(next, 0);
    end = min(end, columns);
  }
  while next < end {
    let image = select(select(0, columns, next >= columns), -columns, next < 0);
    let column = u32(next - image);
    var span = min(u32(end - next), u32(columns) - column);
    if world.slots != 0u {
      span = min(span, bins_per_block_row - column % bins_per_block_row);
    }
    let bin = bin_at(column, u32(y.cell), u32(z.cell));
    let image_x = x - (bitcast<u32>(image) << 4u);
    visit_run(starts[bin], starts[bin + span], Sieve(sieve.center + (image_x << 24u), sieve.limit));
    next += i32(span);
  }
}

fn for_each_run(ticks: vec3u) {
  let reach = vec3i(world.cells > vec3i(1));
  for (var dz = -reach.z; dz <= reach.z; dz++) {
    let z = side_of(world.cells.z, world.wraps.z, ticks.z, dz);
    for (var dy = -reach.y; dy <= reach.y; dy++) {
      let y = side_of(world.cells.y, world.wraps.y, ticks.y, dy);
      let chord_squared = 64 * 64 - y.gap * y.gap - z.gap * z.gap;
      if min(min(y.cell, z.cell), chord_squared) >= 0 {
        let center = (y.offset - select(0, 256, dy < 0)) * 65536 + z.offset - 256;
        let sieve = Sieve(bitcast<u32>(center), select(4323, 4418, dy == 0));
        visit_row(ticks.x, i32(sqrt(f32(chord_squared)) + 0.001) + 2, y, z, sieve);
      }
    }
  }
}
