@bind var<storage, read> record0: array<vec4u>;
@bind var<storage, read> record1: array<vec4u>;
@bind var<storage, read> record3: array<vec4f>;
@bind var<storage, read_write> aside: array<vec4u>;
@bind var<storage, read_write> counts: array<atomic<u32>>;
@bind var<storage, read_write> entries: array<Entry>;
@bind var<storage, read_write> raised: array<atomic<u32>>;

@compute @workgroup_size(threads)
fn main(thread: Thread) {
  let i = item_of(thread);
  if !is_particle(i) {
    return;
  }
  var place = Place(record0[i], record1[i]);
  if moves {
    if record3[i].x == 0x1p100f {
      entries[i].bin = left_out;
      return;
    }
    place = moved(place, record3[i].xyz);
  }
  aside[i] = place.low;
  aside[world.capacity + i] = place.high;
  set_aside(i);
  if is_stray(place) {
    atomicStore(&raised[strays_word], 1u);
  }
  let ticks = ticks_of(place);
  let bin = bin_of(ticks);
  entries[i] = Entry(bin, atomicAdd(&counts[bin], 1u), code_of(ticks));
}
