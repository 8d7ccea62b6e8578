// What every kernel begins with. plan.hpp has the same two structs for the host.

struct State {
  globals: array<vec4f, 32>,
  count: u32,
  first_new: u32,
  first_new_id: u32,
  next_id: u32,
  strays: u32,
  overflowed: u32,
  skipping: u32, // How many branches and loops that are not taken lie around this point.
  stalled: u32,
  peaks: array<vec4u, 2>,
  rounds: array<vec4u, 2>,
}

struct World {
  unit: vec3f,
  radius: f32,
  ticks_per_lap: vec3i,
  slots: u32,
  periodic: vec3u,
  bins: u32,
  first: vec3i,
  capacity: u32, // The gauges follow the particles, from here.
  cells: vec3i,
  gauges: u32,
  wraps: vec3u,
  unused: u32,
  block_shift: vec3u,
  spare: u32,
}

@bind var<uniform> world: World;

// `raised` has a word for each of the globals, then this flag, and then the sums.
const strays_word = 128u;

struct Thread {
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) lane: u32,
}

// The part of a Thread that is uniform, as a branch around a barrier must be.
struct Group {
  @builtin(workgroup_id) id: vec3u,
  @builtin(num_workgroups) count: vec3u,
}

// One dimension of a dispatch holds only 65,535 workgroups.
fn number_of(group: Group) -> u32 {
  return group.id.y * group.count.x + group.id.x;
}

fn item_of(thread: Thread) -> u32 {
  return number_of(Group(thread.group, thread.groups)) * threads + thread.lane;
}

fn is_particle(i: u32) -> bool {
  return i < state.count && state.skipping == 0u;
}
