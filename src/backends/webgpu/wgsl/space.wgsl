// Fixed-point positions, as in program/space.hpp, without 64-bit integers.

const lap = 4294967296.0;

struct Place {
  low: vec4u,
  high: vec4u,
}

fn signed_words(record: vec4u) -> vec3i {
  return bitcast<vec3i>(record.xyz);
}

fn position_of(place: Place) -> vec3f {
  return (vec3f(signed_words(place.high)) * lap + vec3f(signed_words(place.low))) * world.unit;
}

fn separation_of(own: vec4u, other: vec4u) -> vec3f {
  return vec3f(signed_words(own - other)) * world.unit;
}

// The lap that a + b falls in, from the one that the wrapped sum is counted in.
fn carry(a: vec3i, b: vec3i) -> vec3i {
  let sum = a + b;
  return select(vec3i(), (a >> vec3u(31u)) | vec3i(1), ((a ^ sum) & (b ^ sum)) < vec3i());
}

fn moved(place: Place, displacement: vec3f) -> Place {
  let units = round(displacement / world.unit);
  let laps = floor(units / lap + 0.5);
  let rest = vec3i(units - laps * lap);
  let low = signed_words(place.low);
  let high = signed_words(place.high) + vec3i(laps) + carry(low, rest);
  return Place(
    vec4u(bitcast<vec3u>(low + rest), place.low.w),
    vec4u(bitcast<vec3u>(high) * (1u - world.periodic), place.high.w),
  );
}

// a × b / 2^32, rounded down, for b >= 0.
fn high_product(a: vec3i, b: vec3i) -> vec3i {
  let half = vec3u(16u);
  let mask = vec3i(0xffff);
  let least = vec3i((vec3u(a & mask) * vec3u(b & mask)) >> half);
  let middle = (a >> half) * (b & mask) + least;
  let other = (a & mask) * (b >> half) + (middle & mask);
  return (a >> half) * (b >> half) + (middle >> half) + (other >> half);
}

fn ticks_of(place: Place) -> vec3u {
  let wraps = world.wraps != vec3u();
  // A direct grid spans a few laps at most, so this clamp changes nothing but an overflow.
  let high = signed_words(place.high);
  let laps = select(clamp(high, vec3i(-256), vec3i(256)), high, wraps);
  let ticks = laps * world.ticks_per_lap + high_product(signed_words(place.low), world.ticks_per_lap) - world.first;
  let within = select(min(max(ticks, vec3i()), world.cells * 64 - 1), ticks, wraps);
  return bitcast<vec3u>(select(within, vec3i(), world.cells == vec3i(1)));
}

fn is_stray(place: Place) -> bool {
  let far = abs(position_of(place)) > world.unit * (lap * 15.0 / 32.0);
  return any(far & (world.periodic == vec3u()));
}

fn within_a_lap(a: Place, b: Place) -> bool {
  let laps = signed_words(a.high - b.high) + carry(signed_words(a.low), ~signed_words(b.low));
  return all((laps == vec3i()) | (world.periodic != vec3u()));
}
