@bind var<storage, read> totals: array<u32>;
@bind var<storage, read_write> starts: array<vec4u>;

@compute @workgroup_size(threads)
fn main(thread: Thread) {
  if !is_tile(group_of(thread)) {
    return;
  }
  var earlier = 0u;
  for (var tile = thread.lane; tile < group_of(thread); tile += threads) {
    earlier += totals[tile];
  }
  let item = item_of(thread);
  var start = sum_before(threads, thread.lane, earlier);
  start += sum_before(thread.lane, thread.lane, share_of(item));
  for (var k = 4u * item; k < 4u * item + 4u; k++) {
    let c = counts[k];
    starts[k] = start + vec4u(0u, c.x, c.x + c.y, c.x + c.y + c.z);
    start += dot(c, vec4u(1u));
  }
}
