// The look-ups and the sums of physics/stage.hpp. What only acts returns 0, for the tracer.

@bind var<storage, read> lookups: array<vec4f>;
@bind var<storage, read_write> raised: array<atomic<u32>>;

fn look_record(record: f32) -> vec4f {
  return lookups[min(u32(record), arrayLength(&lookups) - 1u)];
}

fn look(record: f32, word: f32) -> f32 {
  return lookups[min(u32(record) + u32(word) / 4u, arrayLength(&lookups) - 1u)][u32(word) % 4u];
}

// A sum is two words of `raised`: its fraction, and its whole part.
fn sum_word(slot: f32) -> u32 {
  return strays_word + 1u + 2u * u32(slot);
}

fn add_to_sum(slot: f32, value: f32) -> f32 {
  let size = vec2u(u32(fract(abs(value)) * 4294967296.0), u32(abs(value)));
  let words = select(size, ~size + vec2u(1u, u32(size.x == 0u)), value < 0.0);
  if value != 0.0 {
    let before = atomicAdd(&raised[sum_word(slot)], words.x);
    let whole = words.y + u32(before + words.x < before);
    if whole != 0u {
      atomicAdd(&raised[sum_word(slot) + 1u], whole);
    }
  }
  return 0.0;
}

fn total_of(slot: f32) -> f32 {
  let fraction = bitcast<i32>(atomicLoad(&raised[sum_word(slot)]));
  let whole = bitcast<i32>(atomicLoad(&raised[sum_word(slot) + 1u])) + i32(fraction < 0);
  return f32(whole) + f32(fraction) / 4294967296.0;
}

fn clear_sum(slot: f32) -> f32 {
  atomicStore(&raised[sum_word(slot)], 0u);
  atomicStore(&raised[sum_word(slot) + 1u], 0u);
  return 0.0;
}
