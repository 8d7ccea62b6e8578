@bind var<storage, read_write> totals: array<u32>;

@compute @workgroup_size(threads)
fn main(thread: Thread) {
  if !is_tile(group_of(thread)) {
    return;
  }
  let total = sum_before(threads, thread.lane, share_of(item_of(thread)));
  if thread.lane == 0u {
    totals[group_of(thread)] = total;
  }
}
