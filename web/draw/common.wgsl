// The start of every drawing shader. Lengths are in stage units, in which the scene's bounds have
// their middle at 0 and their corners at distance 1. Colours are linear.

// uniforms.js fills this, row by row.
struct View {
  center: vec3f, // In metres from the scene's origin.
  scale: f32, // Stage units in a metre.
  eye: vec3f,
  dimensions: f32,
  right: vec3f,
  spacing: f32, // Between the particles that are shown.
  up: vec3f,
  dot_radius: f32,
  forward: vec3f,
  interaction_radius: f32,
  lens: vec2f, // Half the picture's width and height, at depth 1.
  pixels: vec2f,
  extent: vec3f, // Half the bounds.
  line_width: f32, // In pixels.
  count: f32,
  solid_count: f32, // With the zones and the openings.
  reference_speed: f32,
  inspecting: f32,
  quantity: vec4f, // Weights of speed, density, pressure and 1 that give a place on the palette.
  cell_size: vec4f, // In metres, as are the next two.
  cell_corner: vec4f,
  cell_span: vec4f,
  materials: f32,
  by_material: f32,
  palette: array<vec4f, 6>,
  tints: array<vec4f, 64>, // Of each material.
}

// scenery.js fills this. Its shape is in its own axes.
struct Solid {
  a: vec3f, // The least corner of a box or a mesh, a sphere's centre, or one end of a cylinder.
  shape: f32,
  b: vec3f,
  radius: f32,
  turn: mat3x3f, // A point of its own lies at turn × point + shift.
  shift: vec3f,
  role: f32,
  tint: vec3f,
  @align(16) nodes: vec4f, // Of a mesh: the first, and the one past the last.
}

// A triangle, or a box from `a` to `b` around the nodes that follow it.
struct Node {
  a: vec3f,
  held: f32, // How many those are.
  b: vec3f,
  creases: f32, // A bit for each side.
  c: vec3f,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage> places: array<vec4f>;
@group(0) @binding(2) var<storage> readings: array<vec4f>;
@group(0) @binding(3) var<storage> solids: array<Solid>;
@group(0) @binding(4) var<storage> nodes: array<Node>;
@group(0) @binding(5) var smoothly: sampler;

@group(1) @binding(0) var depths: texture_2d<f32>; // Of the liquid; 0 where there is none.
@group(1) @binding(1) var picture: texture_2d<f32>; // Alpha is the depth of the scenery.
@group(1) @binding(2) var field: texture_2d<f32>; // The amount of fluid, and that times its speed.
@group(1) @binding(3) var shade: texture_2d<f32>; // The fluid as the light sees it.
@group(1) @binding(4) var dye: texture_2d<f32>; // Tints times their amounts, and the sum of those.

const PI = 3.14159265;
const FAR = 64.0;
const SUN = vec3f(-0.40, 0.34, 0.851);
const SUN_RIGHT = vec3f(0.648, 0.762, 0.0);
const SUN_UP = vec3f(-0.648, 0.551, -0.525);
const SUN_REACH = 1.15;

struct Screen {
  @builtin(position) pixel: vec4f,
  @location(0) uv: vec2f,
}

@vertex
fn cover_screen(@builtin(vertex_index) index: u32) -> Screen {
  let uv = vec2f(vec2u(index & 1, index >> 1)) * 2;
  return Screen(vec4f(2 * uv.x - 1, 1 - 2 * uv.y, 0, 1), uv);
}

fn is_flat() -> bool {
  return view.dimensions == 2;
}

fn look_up(image: texture_2d<f32>, uv: vec2f) -> vec4f {
  return textureSampleLevel(image, smoothly, uv, 0);
}

fn tint_of(material: u32) -> vec3f {
  return pow(view.tints[material].rgb, vec3f(2.2));
}

// Of all the liquid at a point of the picture. With one material, no dye is drawn.
fn tint_at(uv: vec2f) -> vec3f {
  let found = look_up(dye, uv) + 1e-4 * vec4f(tint_of(0), 1);
  return found.rgb / found.a;
}

// Per stage unit.
fn absorption(tint: vec3f) -> vec3f {
  return 1.7 - 2.2 * log(tint);
}

fn depth_at(pixel: vec2f) -> f32 {
  return textureLoad(depths, vec2i(clamp(pixel, vec2f(0), view.pixels - 1)), 0).r;
}

// The way from the eye through a point of the picture, as long as takes it to depth 1.
fn ray_through(uv: vec2f) -> vec3f {
  let across = (2 * uv - 1) * view.lens;
  return view.forward + across.x * view.right - across.y * view.up;
}

// Right, up and depth, from the eye.
fn seen(point: vec3f) -> vec3f {
  return (point - view.eye) * mat3x3f(view.right, view.up, view.forward);
}

fn uv_of(point: vec3f) -> vec2f {
  let at = seen(point);
  return 0.5 + vec2f(0.5, -0.5) * at.xy / (at.z * view.lens);
}

fn pixel_size(depth: f32) -> f32 {
  return 2 * depth * view.lens.y / view.pixels.y;
}

// Where a point of the picture lies in a 2D scene.
fn on_plane(uv: vec2f) -> vec3f {
  return view.eye + view.eye.z * ray_through(uv);
}

// How much of a pixel a thin line covers that is some pixels away.
fn stroke(pixels: f32) -> f32 {
  return saturate(0.5 * view.line_width + 0.5 - abs(pixels));
}

// The same for lines at whole coordinates. They fade where they crowd.
fn ruling(at: vec2f, per_pixel: vec2f) -> f32 {
  let away = abs(at - round(at)) / per_pixel;
  let clear = 1 - smoothstep(vec2f(0.08), vec2f(0.4), per_pixel * view.line_width);
  return max(stroke(away.x) * clear.x, stroke(away.y) * clear.y);
}

// Across the light, from -1 to 1, and the height towards it, which is positive.
fn lit(point: vec3f) -> vec3f {
  return point * mat3x3f(SUN_RIGHT, SUN_UP, SUN) / vec3f(SUN_REACH, SUN_REACH, 1) + vec3f(0, 0, 2);
}

// The length of fluid between a point and the light.
fn fluid_above(point: vec3f) -> f32 {
  let at = lit(point);
  let found = look_up(shade, 0.5 + vec2f(0.5, -0.5) * at.xy);
  let inside = 1 - smoothstep(0.9, 1.0, max(abs(at.x), abs(at.y)));
  // The fluid is taken as one layer around its mean height.
  let top = found.g / max(found.r, 1e-4) + 0.5 * found.r;
  return inside * clamp(top - at.z, 0, found.r);
}

// A studio: a dark ground, a pale dome with bands of light, and two lamps.
fn surroundings(direction: vec3f) -> vec3f {
  let height = direction.z;
  let dome = mix(vec3f(0.04, 0.10, 0.20), vec3f(0.45, 0.90, 1.25), smoothstep(0.1, 0.85, height));
  let bands = smoothstep(0.2, 0.9, sin(7 * direction.x + 3 * direction.y + 1));
  let key = dot(direction, SUN);
  let sun = 2.5 * smoothstep(0.88, 1.0, key) + 40 * smoothstep(0.992, 1.0, key);
  let rim = smoothstep(0.93, 0.995, dot(direction, vec3f(0.2, -0.8, 0.566)));
  let lamps = sun * vec3f(1, 0.96, 0.88) + rim * vec3f(9, 11, 13);
  return dome * (1 + 1.6 * bands * saturate(3 * height)) + lamps;
}

// Schlick 1994.
fn reflectance(cosine: f32) -> f32 {
  return 0.03 + 0.97 * pow(1 - saturate(cosine), 5);
}
