// Lays the particles out for drawing, as web/types.js says. The bundle adds `material_of`.

@bind var<storage, read> record0: array<vec4u>;
@bind var<storage, read> record1: array<vec4u>;
@bind var<storage, read> record2: array<vec4f>;
@bind var<storage, read_write> record4: array<vec4f>;
@bind var<storage, read_write> places: array<vec4f>;

@compute @workgroup_size(threads)
fn main(thread: Thread) {
  let i = item_of(thread);
  if is_particle(i) {
    places[i] = vec4f(position_of(Place(record0[i], record1[i])), length(record2[i].xyz));
    record4[i] = vec4f(record4[i].xy, 4.0 * material_of(i), f32(record1[i].w));
  }
}
