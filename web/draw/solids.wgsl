// Boxes, spheres and cylinders, as distances and as targets of rays.

const BOX = 0.0;
const SPHERE = 1.0;
const GLASS = vec3f(0.55, 0.78, 1.0);

// Negative inside. `rim` is the distance along the surface to the nearest edge.
struct Nearness {
  distance: f32,
  rim: f32,
}

fn nearness(solid: Solid, point: vec3f) -> Nearness {
  if solid.shape == SPHERE {
    return Nearness(distance(point, solid.a) - solid.radius, FAR);
  }
  let offset = point - 0.5 * (solid.a + solid.b);
  var beyond = abs(offset) - 0.5 * (solid.b - solid.a);
  if solid.shape != BOX {
    let axis = normalize(solid.b - solid.a);
    let along = dot(offset, axis);
    beyond.x = abs(along) - 0.5 * distance(solid.a, solid.b);
    beyond.y = length(offset - along * axis) - solid.radius;
  }
  if solid.shape != BOX || is_flat() {
    beyond.z = -FAR;
  }
  let most = max(beyond.x, max(beyond.y, beyond.z));
  let middle = max(min(beyond.x, beyond.y), min(max(beyond.x, beyond.y), beyond.z));
  return Nearness(length(max(beyond, vec3f(0))) + min(most, 0), abs(middle));
}

fn normal_of(solid: Solid, point: vec3f) -> vec3f {
  let e = vec2f(2e-4, 0);
  let ahead = vec3f(
    nearness(solid, point + e.xyy).distance,
    nearness(solid, point + e.yxy).distance,
    nearness(solid, point + e.yyx).distance,
  );
  return normalize(ahead - nearness(solid, point).distance + 1e-12);
}

fn through_ball(offset: vec3f, ray: vec3f, radius: f32) -> vec2f {
  let square = max(dot(ray, ray), 1e-12);
  let closest = -dot(offset, ray) / square;
  let miss = offset + closest * ray;
  let chord = (radius * radius - dot(miss, miss)) / square;
  return select(vec2f(FAR, -FAR), closest + vec2f(-1, 1) * sqrt(abs(chord)), chord > 0);
}

fn through_slab(low: f32, high: f32, ray: f32) -> vec2f {
  let ends = vec2f(low, high) / select(ray, 1e-9, abs(ray) < 1e-9);
  return vec2f(min(ends.x, ends.y), max(ends.x, ends.y));
}

fn overlap(a: vec2f, b: vec2f) -> vec2f {
  return vec2f(max(a.x, b.x), min(a.y, b.y));
}

// Where a ray enters and leaves. It misses if the first is not the less.
fn passage(solid: Solid, start: vec3f, ray: vec3f) -> vec2f {
  let a = solid.a - start;
  let b = solid.b - start;
  if solid.shape == SPHERE {
    return through_ball(-a, ray, solid.radius);
  }
  if solid.shape == BOX {
    let across = overlap(through_slab(a.x, b.x, ray.x), through_slab(a.y, b.y, ray.y));
    return overlap(across, through_slab(a.z, b.z, ray.z));
  }
  let axis = normalize(b - a);
  let tube = through_ball(dot(a, axis) * axis - a, ray - dot(ray, axis) * axis, solid.radius);
  return overlap(tube, through_slab(dot(a, axis), dot(b, axis), dot(ray, axis)));
}

// How brightly a box's edges shine on a ray: those on its near side, or the others.
fn frame(solid: Solid, ray: vec3f, near: bool) -> f32 {
  var least = 1e4; // Pixels.
  for (var k = 0u; k < 12; k++) {
    let axis = vec3u(0, 1, 2) == vec3u(k / 4);
    let high = (vec3u(k) & (vec3u(1) << ((vec3u(2, 3, 4) - k / 4) % 3))) != vec3u(0);
    let start = select(solid.a, solid.b, high & !axis) - view.eye;
    let faces_eye = any(select(start > vec3f(0), start < vec3f(0), high) & !axis);
    let edge = select(vec3f(0), solid.b - solid.a, axis);
    let across = cross(edge, ray);
    let point = start + edge * saturate(-dot(cross(start, ray), across) / dot(across, across));
    let depth = dot(point, view.forward);
    if faces_eye == near && depth > 0 {
      least = min(least, distance(point, depth * ray) / pixel_size(depth));
    }
  }
  return 0.6 * stroke(least) + 0.035 * exp(-0.2 * least / view.line_width);
}

// Lays over a colour the near or the far side of a container, unless something else comes first.
fn glazed(color: vec3f, solid: Solid, ray: vec3f, near: bool, obstacle: f32) -> vec3f {
  let span = passage(solid, view.eye, ray);
  let depth = select(span.y, span.x, near);
  if depth > obstacle + 0.01 || depth < 0 {
    return color;
  }
  var pane = color;
  var shine = 0.0;
  if span.x < span.y {
    let point = view.eye + depth * ray;
    let normal = normal_of(solid, point);
    let cosine = abs(dot(normal, normalize(ray)));
    let mirror = min(surroundings(reflect(normalize(ray), normal)), vec3f(3));
    let rim = nearness(solid, point).rim / pixel_size(depth) * sqrt(cosine);
    let inside = smoothstep(0.0, 0.12, cosine);
    pane = mix(color, mirror * GLASS, 0.16 * inside * reflectance(cosine));
    shine = 0.4 * inside * (pow(1 - cosine, 5) + stroke(0.6 * rim));
  }
  if solid.shape == BOX {
    shine = frame(solid, ray, near);
  }
  return mix(pane, GLASS, shine * select(0.45, 0.9, near));
}

// In 2D: the distance to the nearest wall, negative inside it. Containers get walls of some
// thickness, which hide what the fluid's outline spills past them.
fn clearance(point: vec3f) -> f32 {
  var least = FAR;
  for (var k = 0; k < i32(view.solid_count); k++) {
    let outside = nearness(solids[k], point).distance;
    let wall = max(0.005, 0.8 * view.spacing);
    least = min(least, select(outside, abs(outside - wall) - wall, solids[k].container == 1));
  }
  return least;
}
