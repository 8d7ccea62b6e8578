// Counts are summed in tiles of 16 for each thread of a workgroup.

@bind var<storage, read> counts: array<vec4u>;

fn is_tile(tile: u32) -> bool {
  return tile * threads * 16u <= world.bins && state.skipping == 0u;
}

fn share_of(item: u32) -> u32 {
  return dot(counts[4u * item] + counts[4u * item + 1u] + counts[4u * item + 2u] + counts[4u * item + 3u], vec4u(1u));
}

const lanes_per_row = 16u;
var<workgroup> values: array<u32, threads>;
var<workgroup> rows: array<u32, threads / lanes_per_row>;

// The sum of `value` over the lanes before `end`. Every lane must call it.
fn sum_before(end: u32, lane: u32, value: u32) -> u32 {
  values[lane] = value;
  workgroupBarrier();
  if lane < threads / lanes_per_row {
    var row = 0u;
    for (var k = 0u; k < lanes_per_row; k++) {
      row += values[lane * lanes_per_row + k];
    }
    rows[lane] = row;
  }
  workgroupBarrier();
  var sum = 0u;
  for (var k = 0u; k < end / lanes_per_row; k++) {
    sum += rows[k];
  }
  for (var k = end - end % lanes_per_row; k < end; k++) {
    sum += values[k];
  }
  workgroupBarrier();
  return sum;
}
