// What lies behind the fluid: the floor, the solids and the far panes of containers.

const NIGHT = vec3f(0.004, 0.008, 0.018);
const DUSK = vec3f(0.016, 0.034, 0.070);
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
    within = max(within, solids[k].container * f32(nearness(solids[k], point).distance < 0));
  }
  let tiles = (point.xy + view.extent.xy) / (0.5 * TILE);
  let lines = ruling(tiles, vec2f(pixel_size(view.eye.z) / (0.5 * TILE))) * (1 - view.inspecting);
  return backdrop(uv) * (0.8 + 0.7 * within) * (1 + lines * (0.25 + 0.45 * within));
}

fn daylight(point: vec3f, normal: vec3f) -> vec3f {
  var sun = saturate(dot(normal, SUN));
  var sky = 0.65 + 0.35 * normal.z;
  for (var k = 0; k < i32(view.solid_count); k++) {
    if solids[k].container == 0 {
      let span = passage(solids[k], point + 2e-3 * normal, SUN);
      sun *= 1 - 0.85 * smoothstep(0.0, 0.09, span.y - max(span.x, 0));
      let gap = nearness(solids[k], point + 0.06 * normal).distance;
      sky *= 0.45 + 0.55 * smoothstep(-0.02, 0.06, gap);
    }
  }
  let water = fluid_above(point);
  let filtered = exp(-0.55 * ABSORPTION * water) * mix(0.62, 1.0, exp(-25 * water));
  return sky * vec3f(0.30, 0.39, 0.52) + sun * vec3f(0.85, 0.80, 0.72) * filtered;
}

fn tiled(point: vec3f, ray: vec3f, depth: f32) -> f32 {
  let tiles = (point.xy + view.extent.xy) / TILE;
  let per_pixel = pixel_size(depth) / TILE * sqrt(1 + ray.xy * ray.xy / (ray.z * ray.z));
  let wave = clamp(sin(PI * tiles) / (PI * per_pixel), vec2f(-1), vec2f(1));
  return (1 + 0.10 * wave.x * wave.y) * (1 - 0.28 * ruling(tiles, per_pixel));
}

fn deep_scenery(uv: vec2f) -> vec4f {
  let ray = ray_through(uv);
  var color = backdrop(uv);
  var depth = FAR;
  let to_floor = (-view.extent.z - 1e-3 - view.eye.z) / ray.z;
  if to_floor > 0 && to_floor < FAR && ray.z < 0 {
    let point = view.eye + to_floor * ray;
    let beyond = length(max(abs(point.xy) - 0.7 * view.extent.xy, vec2f(0)));
    let spotlight = exp(-4.2 * beyond * beyond / (0.45 + beyond));
    let floor = 0.42 * tiled(point, ray, to_floor) * daylight(point, vec3f(0, 0, 1));
    color = mix(color, floor * mix(vec3f(0.45, 0.68, 1), vec3f(1), spotlight), spotlight);
  }
  for (var k = 0; k < i32(view.solid_count); k++) {
    let solid = solids[k];
    let span = passage(solid, view.eye, ray);
    if solid.container == 0 && span.x < min(span.y, depth) && span.x > 0 {
      depth = span.x;
      let point = view.eye + depth * ray;
      let normal = normal_of(solid, point);
      let is_ground = solid.shape == BOX && solid.b.x - solid.a.x > view.extent.x && normal.z > 0.9;
      let paint = select(vec3f(0.80, 0.47, 0.26), vec3f(0.42 * tiled(point, ray, depth)), is_ground);
      let gloss = surroundings(reflect(normalize(ray), normal));
      color = paint * daylight(point, normal) + 0.015 * gloss * f32(!is_ground);
    }
  }
  for (var k = 0; k < i32(view.solid_count); k++) {
    let span = passage(solids[k], view.eye, ray);
    if solids[k].container == 1 && span.x < span.y && span.y > 0 && span.y < depth {
      color = glazed(color, solids[k], ray, span.y, 0.45);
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
