@bind var<storage, read> entries: array<Entry>;
@bind var<storage, read> starts: array<u32>;
@bind var<storage, read> members: array<u32>;
@bind var<storage, read> aside: array<vec4u>;
@bind var<storage, read_write> codes: array<u32>;

@compute @workgroup_size(threads)
fn main(thread: Thread) {
  let i = item_of(thread);
  if !is_particle(i) || entries[i].bin == left_out {
    return;
  }
  let entry = entries[i];
  let begin = starts[entry.bin];
  let end = starts[entry.bin + 1u];
  var sorted = begin;
  for (var k = begin; k < end; k++) {
    sorted += u32(members[k] < i);
  }
  codes[sorted] = entry.code;
  put_back(i, sorted);
}
