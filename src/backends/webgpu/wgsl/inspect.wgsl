// Marks one particle's candidates and neighbours for drawing, and on request surveys the index.

struct Notes {
  chosen: u32, // An id.
  stride: u32, // Between the particles that are surveyed. 0 surveys none.
  surveyed: atomic<u32>,
  candidates: atomic<u32>,
  neighbors: atomic<u32>,
  occupied_slots: atomic<u32>,
  shared_slots: atomic<u32>,
  chosen_material: u32, // From 1. It stays 0 if that particle has gone.
}

@bind var<storage, read> record0: array<vec4u>;
@bind var<storage, read> record1: array<vec4u>;
@bind var<storage, read_write> record4: array<array<f32, 4>>;
@bind var<storage, read_write> notes: Notes;

var<private> own: u32;
var<private> found: vec2u; // Candidates, and neighbours.

fn place_of(i: u32) -> Place {
  return Place(record0[i], record1[i]);
}

fn visit_run(begin: u32, end: u32, sieve: Sieve) {
  for (var j = begin; j < end; j++) {
    let near = length(separation_of(record0[own], record0[j])) <= world.radius && within_a_lap(place_of(own), place_of(j));
    found += vec2u(1u, u32(near)) * u32(j != own);
    if record1[own].w == notes.chosen {
      record4[j][2] = 4.0 * material_of(j) + 1.0 + f32(near) + f32(j == own);
    }
  }
}

fn block_of(i: u32) -> vec3u {
  return ticks_of(place_of(i)) >> (world.block_shift + 6u);
}

fn survey_slot(slot: u32) {
  let begin = starts[slot * bins_per_block];
  let end = starts[(slot + 1u) * bins_per_block];
  var j = begin;
  while j < end && all(block_of(j) == block_of(begin)) {
    j++;
  }
  atomicAdd(&notes.occupied_slots, u32(begin < end));
  atomicAdd(&notes.shared_slots, u32(j < end));
}

@compute @workgroup_size(threads)
fn main(thread: Thread) {
  own = item_of(thread);
  if notes.stride != 0u && own < world.capacity {
    for (var slot = own; slot < world.slots; slot += world.capacity) {
      survey_slot(slot);
    }
  }
  let surveyed = notes.stride != 0u && own % max(notes.stride, 1u) == 0u;
  if !is_particle(own) || !(surveyed || record1[own].w == notes.chosen) {
    return;
  }
  if record1[own].w == notes.chosen {
    notes.chosen_material = 1u + u32(material_of(own));
  }
  for_each_run(ticks_of(place_of(own)));
  if surveyed {
    atomicAdd(&notes.surveyed, 1u);
    atomicAdd(&notes.candidates, found.x);
    atomicAdd(&notes.neighbors, found.y);
  }
}
