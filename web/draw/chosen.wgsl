// Finds the inspected particle, so that the loupe follows it with nothing read back.

const CHOSEN = 3.0;

@group(0) @binding(0) var<storage> places: array<vec4f>;
@group(0) @binding(1) var<storage> readings: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> chosen: vec4f;

@compute @workgroup_size(256)
fn find_chosen(@builtin(global_invocation_id) thread: vec3u) {
  if thread.x < arrayLength(&readings) && readings[thread.x].z % 4 == CHOSEN {
    chosen = places[thread.x];
  }
}
