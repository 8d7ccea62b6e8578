// What lies behind the fluid: the floor, the solids and the far panes of containers.

const NIGHT = vec3f(0.002, 0.004, 0.011);
const DUSK = vec3f(0.008, 0.020, 0.050);
const FILL = vec3f(-0.35, -0.93, 0.1);
const FLOOR = vec3f(0.36, 0.44, 0.53);
const CLAY = vec3f(0.95, 0.30, 0.09);
const TILE = 0.1;

struct Scenery {
  @location(0) color: vec4f,
  @builtin(frag_depth) depth: f32,
}

fn backdrop(uv: vec2f) -> vec3f {
  return mix(DUSK, NIGHT, smoothstep(0.0, 0.85, distance(uv, vec2f(0.5, 0.4))));
}

fn flat_scenery(uv: vec2f) -> vec3f {
  let point = on_plane(uv);
  var within = 0.0;
  for (var k = 0; k < i32(view.solid_count); k++) {
    if solids[k].role == CONTAINER && flat_distance(solids[k], point) < 0 {
      within = 1;
    }
  }
  let tiles = (point.xy + view.extent.xy) / (0.5 * TILE);
  let lines = ruling(tiles, vec2f(pixel_size(view.eye.z) / (0.5 * TILE))) * (1 - view.inspecting);
  return backdrop(uv) * (0.7 + 0.3 * within) * (1 + lines * (0.25 + 0.75 * within));
}

// Light gathers under crests of the fluid, as behind a lens.
fn caustic(point: vec3f) -> f32 {
  let uv = 0.5 + vec2f(0.5, -0.5) * lit(point).xy;
  let step = vec2f(max(0.005, 0.5 * view.spacing), 0);
  let around = look_up(shade, uv + step).r + look_up(shade, uv - step).r +
    look_up(shade, uv + step.yx).r + look_up(shade, uv - step.yx).r;
  let crest = (4 * look_up(shade, uv).r - around) / step.x;
  return 0.75 + 2.2 * smoothstep(0.0, 2.0, crest) - 0.35 * smoothstep(0.0, 1.0, -crest);
}

fn daylight(point: vec3f, normal: vec3f) -> vec3f {
  var sun = saturate(dot(normal, SUN));
  var sky = 0.65 + 0.35 * normal.z;
  for (var k = 0; k < i32(view.solid_count); k++) {
    let solid = solids[k];
    if solid.role < CONTAINER {
      let span = passage(solid, point + 2e-3 * normal, SUN).span;
      let is_mesh = solid.shape == MESH;
      let chord = span.y - max(span.x, 0);
      sun *= 1 - 0.85 * select(smoothstep(0.0, 0.09, chord), f32(chord > 0), is_mesh);
      let gap = select(nearness(solid, point + 0.06 * normal).distance, FAR, is_mesh);
      sky *= 0.45 + 0.55 * smoothstep(-0.02, 0.06, gap);
    }
  }
  let water = fluid_above(point);
  let passed = exp(-0.6 * absorption(tint_of(0)) * water);
  let filtered = passed * mix(0.55 * caustic(point), 1.0, exp(-45 * water));
  let fill = pow(saturate(0.3 + 0.7 * dot(normal, FILL)), 2) * vec3f(0.70, 0.72, 0.78);
  return sky * (vec3f(0.10, 0.17, 0.28) + fill) + sun * vec3f(0.95, 0.92, 0.86) * filtered;
}

fn tiled(point: vec3f, ray: vec3f, depth: f32) -> f32 {
  let tiles = (point.xy + view.extent.xy) / TILE;
  let per_pixel = pixel_size(depth) / TILE * sqrt(1 + ray.xy * ray.xy / (ray.z * ray.z));
  let wave = clamp(sin(PI * tiles) / (PI * per_pixel), vec2f(-1), vec2f(1));
  return (1 + 0.14 * wave.x * wave.y) * (1 - 0.4 * ruling(tiles, per_pixel));
}

// The top of a wide box is tiled like the floor. Other walls are glazed clay.
fn painted(solid: Solid, node: u32, ray: vec3f, depth: f32) -> vec3f {
  let point = view.eye + depth * ray;
  let normal = spot_on(solid, node, point).normal;
  let light = daylight(point, normal);
  let is_wide = solid.shape == BOX && solid.b.x - solid.a.x > view.extent.x;
  if is_wide && solid.role != BODY && normal.z > 0.9 {
    return FLOOR * tiled(point, ray, depth) * light;
  }
  let direction = normalize(ray);
  let gloss = surroundings(reflect(direction, normal)) * reflectance(-dot(direction, normal));
  let paint = select(CLAY, livery(solid, point, pixel_size(depth)), solid.role == BODY);
  return paint * light + 0.6 * gloss;
}

fn deep_scenery(uv: vec2f) -> vec4f {
  let ray = ray_through(uv);
  var color = backdrop(uv);
  var depth = FAR;
  let to_floor = (-view.extent.z - 1e-3 - view.eye.z) / ray.z;
  if to_floor > 0 && to_floor < FAR && ray.z < 0 {
    let point = view.eye + to_floor * ray;
    let beyond = length(max(abs(point.xy) - 0.7 * view.extent.xy, vec2f(0)));
    let spotlight = exp(-7 * beyond * beyond / (0.4 + beyond));
    let floor = FLOOR * tiled(point, ray, to_floor) * daylight(point, vec3f(0, 0, 1));
    color = mix(color, floor * mix(vec3f(0.25, 0.55, 1), vec3f(1), spotlight), spotlight);
  }
  var nearest = vec2i(-1); // A solid and its node.
  for (var k = 0; k < i32(view.solid_count); k++) {
    if solids[k].role < CONTAINER {
      let met = passage(solids[k], view.eye, ray);
      if met.span.x < min(met.span.y, depth) && met.span.x > 0 {
        depth = met.span.x;
        nearest = vec2i(k, i32(met.nodes.x));
      }
    }
  }
  if nearest.x >= 0 {
    color = painted(solids[nearest.x], u32(nearest.y), ray, depth);
  }
  for (var k = 0; k < i32(view.solid_count); k++) {
    if solids[k].role >= CONTAINER {
      color = glazed(color, solids[k], ray, false, depth);
    }
  }
  return vec4f(color * (1 - 0.7 * view.inspecting), depth);
}

@fragment
fn scenery(screen: Screen) -> Scenery {
  if is_flat() {
    return Scenery(vec4f(flat_scenery(screen.uv), FAR), 1);
  }
  let found = deep_scenery(screen.uv);
  return Scenery(found, found.a / FAR);
}
