// One quad for each particle: as a coloured dot, or as its share of the liquid.

// An instance holds many quads, since GPUs run instances of four vertices at a part of their rate.
override QUADS: u32;

const CANDIDATE = 1.0;
const MARK_COLORS = array(vec3f(1.0, 0.46, 0.05), vec3f(0.06, 0.85, 0.48), vec3f(1));
const HIDDEN = vec4f(0, 0, -1, 1);

struct Particle {
  point: vec3f,
  corner: vec2f,
  speed: f32,
  density: f32,
  pressure: f32,
  mark: f32,
  material: u32,
  id: u32,
  exists: bool,
}

struct Quad {
  @builtin(position) clip: vec4f,
  @location(0) corner: vec2f,
  @location(1) @interpolate(flat) value: vec4f,
}

struct Corner {
  @builtin(vertex_index) vertex: u32,
  @builtin(instance_index) instance: u32,
}

fn particle_at(corner: Corner) -> Particle {
  let index = corner.instance * QUADS + corner.vertex / 4;
  let place = places[index];
  let reading = readings[index];
  return Particle(
    (place.xyz - view.center) * view.scale,
    vec2f(vec2u(corner.vertex, corner.vertex >> 1) & vec2u(1)) * 2 - 1,
    place.w,
    reading.x,
    reading.y,
    f32(u32(reading.z) % 4) * view.inspecting,
    u32(reading.z) / 4,
    u32(reading.w),
    index < u32(view.count),
  );
}

fn facing_eye(particle: Particle, radius: f32, value: vec4f) -> Quad {
  let at = seen(particle.point);
  let clip = vec4f((at.xy + radius * particle.corner) / (view.lens * at.z), at.z / FAR, 1);
  return Quad(select(HIDDEN, clip, particle.exists && at.z > 4 * radius), particle.corner, value);
}

// A radius that covers at least some pixels.
fn visible(particle: Particle, radius: f32, pixels: f32) -> f32 {
  return max(radius, pixels * pixel_size(seen(particle.point).z));
}

fn color_of(particle: Particle) -> vec3f {
  if particle.mark >= CANDIDATE {
    return MARK_COLORS[u32(particle.mark - CANDIDATE)];
  }
  let share = dot(view.quantity, vec4f(particle.speed, particle.density, particle.pressure, 1));
  let place = 4.999 * saturate(share);
  let color = mix(view.palette[u32(place)].rgb, view.palette[u32(place) + 1].rgb, fract(place));
  return mix(pow(color, vec3f(2.2)), tint_of(particle.material), view.by_material) * (1 - 0.55 * view.inspecting);
}

@vertex
fn place_dot(corner: Corner) -> Quad {
  let particle = particle_at(corner);
  var color = color_of(particle);
  var radius = view.dot_radius;
  if !is_flat() && particle.mark < CANDIDATE {
    color *= 0.45 + 0.65 * exp(-7 * fluid_above(particle.point));
    // So that the marked particles show through the rest.
    radius *= 1 - 0.7 * view.inspecting;
  }
  let pixel = pixel_size(seen(particle.point).z);
  radius = max(radius + select(0, 0.6 * pixel, is_flat()), 0.75 * pixel);
  return facing_eye(particle, radius, vec4f(color, radius / pixel));
}

// For the loupe, whose scale follows the interaction radius.
@vertex
fn place_magnified_dot(corner: Corner) -> Quad {
  var particle = particle_at(corner);
  particle.exists &= is_flat() || particle.mark >= CANDIDATE;
  let radius = view.spacing * select(0.36, 0.1 + 0.08 * particle.mark, !is_flat());
  let pixels = radius / pixel_size(length(view.eye));
  return facing_eye(particle, radius, vec4f(color_of(particle), pixels));
}

fn bulge(corner: vec2f) -> f32 {
  return sqrt(saturate(1 - dot(corner, corner)));
}

@fragment
fn paint_dot(quad: Quad) -> @location(0) vec4f {
  let cover = saturate((1 - length(quad.corner)) * quad.value.a);
  if cover == 0 {
    discard;
  }
  if is_flat() {
    return vec4f(quad.value.rgb * (0.75 + 0.35 * bulge(quad.corner)), cover);
  }
  let normal = mat3x3f(view.right, view.up, -view.forward) * vec3f(quad.corner, bulge(quad.corner));
  let light = 0.22 + 0.42 * bulge(quad.corner) + 0.6 * saturate(0.3 + 0.7 * dot(normal, SUN));
  let gleam = pow(saturate(dot(normal, normalize(SUN - view.forward))), 40);
  return vec4f(quad.value.rgb * light + 0.22 * gleam, 1);
}

// What a blot adds at its middle, so that blots sum to the fluid's thickness (in 2D, to 1).
fn blot_weight(radius: f32) -> f32 {
  return 3 / PI * pow(view.spacing / radius, 2) * select(view.spacing, 1, is_flat());
}

fn blot_radius(particle: Particle) -> f32 {
  return visible(particle, select(1.4, 1.7, is_flat()) * view.spacing, 3);
}

@vertex
fn place_blot(corner: Corner) -> Quad {
  let particle = particle_at(corner);
  let radius = blot_radius(particle);
  let speed = min(particle.speed / view.reference_speed, 4);
  // A few particles in a hundred, picked by a hash of the id, show the flow inside as specks.
  let speck = f32((particle.id * particle.id * 2654435761u) >> 24 < 9);
  return facing_eye(particle, radius, vec4f(blot_weight(radius) * vec2f(1, speed), 0, speck));
}

@vertex
fn place_dye(corner: Corner) -> Quad {
  let particle = particle_at(corner);
  return facing_eye(particle, 1.15 * blot_radius(particle), vec4f(tint_of(particle.material), 1));
}

// It fades steeply, so that materials meet in a line.
@fragment
fn add_dye(quad: Quad) -> @location(0) vec4f {
  return quad.value * pow(saturate(1 - dot(quad.corner, quad.corner)), 5);
}

@vertex
fn place_shadow(corner: Corner) -> Quad {
  let particle = particle_at(corner);
  let radius = max(1.4 * view.spacing, 0.012);
  let at = lit(particle.point);
  let clip = vec4f(at.xy + radius / SUN_REACH * particle.corner, 0, 1);
  let value = blot_weight(radius) * vec4f(1, at.z, 0, 0);
  return Quad(select(HIDDEN, clip, particle.exists), particle.corner, value);
}

@fragment
fn add_blot(quad: Quad) -> @location(0) vec4f {
  let square = dot(quad.corner, quad.corner);
  let fade = saturate(1 - square);
  return vec4f(quad.value.rgb * fade * fade, quad.value.a * exp(-45 * square));
}

@vertex
fn place_ball(corner: Corner) -> Quad {
  let particle = particle_at(corner);
  // Balls overlap so as to close the surface. Lone drops need not.
  let company = smoothstep(0.15, 0.9, look_up(field, uv_of(particle.point)).r / view.spacing);
  let radius = visible(particle, mix(0.9, 1.8, company) * view.dot_radius, 1);
  return facing_eye(particle, radius, vec4f(seen(particle.point).z, radius, 0, 0));
}

struct Ball {
  @location(0) depth: f32,
  @builtin(frag_depth) order: f32,
}

@fragment
fn measure_ball(quad: Quad) -> Ball {
  if dot(quad.corner, quad.corner) > 1 {
    discard;
  }
  let depth = quad.value.x - quad.value.y * bulge(quad.corner);
  return Ball(depth, depth / FAR);
}
