// What runs on one thread between the passes over particles.

@bind var<storage, read> starts: array<u32>;

fn word(k: u32) -> f32 {
  return state.globals[k / 4u][k % 4u];
}

fn collect_maximum(k: u32) {
  state.globals[k / 4u][k % 4u] = bitcast<f32>(max(bitcast<u32>(word(k)), atomicExchange(&raised[k], 0u)));
}

fn enter(taken: bool) {
  state.skipping += u32(state.skipping != 0u || !taken);
}

fn leave() {
  state.skipping -= u32(state.skipping != 0u && state.stalled == 0u);
}

fn end_round(k: u32, done: bool) {
  if state.skipping == 0u {
    let rounds = state.rounds[k / 4u][k % 4u] + 1u;
    state.rounds[k / 4u][k % 4u] = rounds;
    state.peaks[k / 4u][k % 4u] = max(state.peaks[k / 4u][k % 4u], rounds);
    state.skipping = u32(done);
  }
}

// Leaves loop k, or stalls if it has not ended.
fn end_batch(k: u32) {
  if state.skipping == 0u {
    state.skipping = 1u;
    state.stalled = k + 1u;
  } else if state.stalled == 0u {
    state.rounds[k / 4u][k % 4u] = 0u;
    leave();
  }
}

fn append(wanted: u32) {
  if state.skipping == 0u {
    let added = min(wanted, world.capacity - state.count);
    state.overflowed |= u32(added < wanted);
    state.first_new = state.count;
    state.first_new_id = state.next_id;
    state.next_id += added;
    keep(state.count + added);
  }
}

fn keep(count: u32) {
  if state.skipping == 0u {
    state.count = count;
    state.globals[0][0] = f32(world.capacity - count);
  }
}
