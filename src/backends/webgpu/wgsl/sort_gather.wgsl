@bind var<storage, read> entries: array<Entry>;
@bind var<storage, read> starts: array<u32>;
@bind var<storage, read_write> members: array<u32>;
@bind var<storage, read_write> counts: array<u32>;

@compute @workgroup_size(threads)
fn main(thread: Thread) {
  let i = item_of(thread);
  if !is_particle(i) || entries[i].bin == left_out {
    return;
  }
  let entry = entries[i];
  members[starts[entry.bin] + entry.arrival] = i;
  if entry.arrival == 0u {
    counts[entry.bin] = 0u;
  }
}
