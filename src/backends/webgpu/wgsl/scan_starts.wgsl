@bind var<storage, read> totals: array<u32>;
@bind var<storage, read_write> starts: array<vec4u>;

@compute @workgroup_size(threads)
fn main(group: Group, @builtin(local_invocation_index) lane: u32) {
  let tile = number_of(group);
  if !is_tile(tile) {
    return;
  }
  var earlier = 0u;
  for (var k = lane; k < tile; k += threads) {
    earlier += totals[k];
  }
  let item = tile * threads + lane;
  var start = sum_before(threads, lane, earlier);
  start += sum_before(lane, lane, share_of(item));
  for (var k = 4u * item; k < 4u * item + 4u; k++) {
    let c = counts[k];
    starts[k] = start + vec4u(0u, c.x, c.x + c.y, c.x + c.y + c.z);
    start += dot(c, vec4u(1u));
  }
}
