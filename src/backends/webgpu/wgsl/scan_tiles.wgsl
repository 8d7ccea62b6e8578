@bind var<storage, read_write> totals: array<u32>;

@compute @workgroup_size(threads)
fn main(group: Group, @builtin(local_invocation_index) lane: u32) {
  let tile = number_of(group);
  if !is_tile(tile) {
    return;
  }
  let total = sum_before(threads, lane, share_of(tile * threads + lane));
  if lane == 0u {
    totals[tile] = total;
  }
}
