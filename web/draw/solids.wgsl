// Solids, zones and openings, as distances and as targets of rays.

const BOX = 0.0;
const SPHERE = 1.0;
const MESH = 3.0;

// The roles. From CONTAINER on they are see-through.
const BODY = 1.0;
const CONTAINER = 2.0;
const ZONE = 3.0;
const OPENING = 4.0;

const GLASS = vec3f(0.55, 0.78, 1.0);

// Negative inside. `rim` is the distance along the surface to the nearest edge.
struct Nearness {
  distance: f32,
  rim: f32,
}

fn in_own_axes(solid: Solid, point: vec3f) -> vec3f {
  return (point - solid.shift) * solid.turn;
}

// Of a mesh, it knows only the bounds.
fn nearness(solid: Solid, place: vec3f) -> Nearness {
  let point = in_own_axes(solid, place);
  let boxed = solid.shape == BOX || solid.shape == MESH;
  if solid.shape == SPHERE {
    return Nearness(distance(point, solid.a) - solid.radius, FAR);
  }
  let offset = point - 0.5 * (solid.a + solid.b);
  var beyond = abs(offset) - 0.5 * (solid.b - solid.a);
  if !boxed {
    let axis = normalize(solid.b - solid.a);
    let along = dot(offset, axis);
    beyond.x = abs(along) - 0.5 * distance(solid.a, solid.b);
    beyond.y = length(offset - along * axis) - solid.radius;
  }
  if !boxed || is_flat() {
    beyond.z = -FAR;
  }
  let most = max(beyond.x, max(beyond.y, beyond.z));
  let middle = max(min(beyond.x, beyond.y), min(max(beyond.x, beyond.y), beyond.z));
  return Nearness(length(max(beyond, vec3f(0))) + min(most, 0), abs(middle));
}

// A point on a solid's surface.
struct Spot {
  normal: vec3f,
  rim: f32,
}

// `node` is the triangle there, if the solid is a mesh. Its normal faces the eye.
fn spot_on(solid: Solid, node: u32, point: vec3f) -> Spot {
  if solid.shape == MESH {
    let face = nodes[node];
    let normal = solid.turn * normalize(1e6 * cross(face.b - face.a, face.c - face.a));
    let facing = faceForward(normal, point - view.eye, normal);
    return Spot(facing, to_crease(face, in_own_axes(solid, point)));
  }
  let e = vec2f(2e-4, 0);
  let ahead = vec3f(
    nearness(solid, point + e.xyy).distance,
    nearness(solid, point + e.yxy).distance,
    nearness(solid, point + e.yyx).distance,
  );
  let here = nearness(solid, point);
  return Spot(normalize(ahead - here.distance + 1e-12), here.rim);
}

fn through_ball(offset: vec3f, ray: vec3f, radius: f32) -> vec2f {
  let square = max(dot(ray, ray), 1e-12);
  let closest = -dot(offset, ray) / square;
  let miss = offset + closest * ray;
  let chord = (radius * radius - dot(miss, miss)) / square;
  return select(vec2f(FAR, -FAR), closest + vec2f(-1, 1) * sqrt(abs(chord)), chord > 0);
}

fn passage(solid: Solid, from_point: vec3f, direction: vec3f) -> Passage {
  let start = in_own_axes(solid, from_point);
  let ray = direction * solid.turn;
  let a = solid.a - start;
  let b = solid.b - start;
  if solid.shape == MESH {
    return through_mesh(solid, start, ray);
  }
  if solid.shape == SPHERE {
    return Passage(through_ball(-a, ray, solid.radius), vec2u());
  }
  if solid.shape == BOX {
    return Passage(through_box(a, b, ray), vec2u());
  }
  let axis = normalize(b - a);
  let tube = through_ball(dot(a, axis) * axis - a, ray - dot(ray, axis) * axis, solid.radius);
  return Passage(overlap(tube, through_slab(dot(a, axis), dot(b, axis), dot(ray, axis))), vec2u());
}

// How brightly a box's edges shine on a ray: those on its near side, or the others.
fn frame(solid: Solid, direction: vec3f, near: bool) -> f32 {
  let eye = in_own_axes(solid, view.eye);
  let ray = direction * solid.turn;
  var least = 1e4; // Pixels.
  for (var k = 0u; k < 12; k++) {
    let axis = vec3u(0, 1, 2) == vec3u(k / 4);
    let high = (vec3u(k) & (vec3u(1) << ((vec3u(2, 3, 4) - k / 4) % 3))) != vec3u(0);
    let start = select(solid.a, solid.b, high & !axis) - eye;
    let faces_eye = any(select(start > vec3f(0), start < vec3f(0), high) & !axis);
    let edge = select(vec3f(0), solid.b - solid.a, axis);
    let across = cross(edge, ray);
    let point = start + edge * saturate(-dot(cross(start, ray), across) / dot(across, across));
    let depth = dot(solid.turn * point, view.forward);
    if faces_eye == near && depth > 0 {
      least = min(least, distance(point, depth * ray) / pixel_size(depth));
    }
  }
  return 0.6 * stroke(least) + 0.035 * exp(-0.2 * least / view.line_width);
}

// Lays over a colour the near or the far side of a container, a zone or an opening, unless
// something else comes first.
fn glazed(color: vec3f, solid: Solid, ray: vec3f, near: bool, obstacle: f32) -> vec3f {
  let met = passage(solid, view.eye, ray);
  let side = u32(!near);
  let depth = met.span[side];
  if depth > obstacle + 0.01 || depth < 0 {
    return color;
  }
  var pane = color;
  var shine = 0.0;
  if met.span.x < met.span.y {
    let spot = spot_on(solid, met.nodes[side], view.eye + depth * ray);
    let cosine = abs(dot(spot.normal, normalize(ray)));
    let mirror = min(surroundings(reflect(normalize(ray), spot.normal)), vec3f(3));
    let rim = spot.rim / pixel_size(depth) * sqrt(cosine);
    let inside = smoothstep(0.0, 0.12, cosine);
    pane = mix(color, mirror * solid.tint, 0.16 * inside * reflectance(cosine));
    let stain = 0.025 * f32(solid.role == ZONE) + 0.2 * f32(solid.role == OPENING);
    pane = mix(pane, solid.tint, stain);
    let sheen = pow(1 - cosine, 5) * select(1, 0.2, solid.shape == MESH); // Whole faces may graze.
    shine = 0.4 * inside * (sheen + stroke(0.6 * rim));
  }
  if solid.shape == BOX {
    shine = frame(solid, ray, near);
  }
  shine *= select(0.45, 0.9, near) * select(1, 0.5, solid.role == ZONE);
  return mix(pane, solid.tint, shine);
}

// A free body's colour. A pale band shows how it turns.
fn livery(solid: Solid, point: vec3f, pixel: f32) -> vec3f {
  let up = select(2, 1, is_flat());
  let half = 0.5 * abs(solid.b - solid.a)[up] + solid.radius;
  let height = (in_own_axes(solid, point) - 0.5 * (solid.a + solid.b))[up];
  let band = saturate(0.5 + (min(0.18 * half, 0.009) - abs(height)) / pixel);
  return mix(solid.tint, vec3f(0.9), band);
}

// In 2D, negative inside.
fn flat_distance(solid: Solid, point: vec3f) -> f32 {
  if solid.shape == MESH {
    return to_outline(solid, in_own_axes(solid, point));
  }
  return nearness(solid, point).distance;
}

struct Clearance {
  distance: f32,
  solid: i32,
}

// In 2D: the distance to the nearest wall, negative inside it. Containers get walls of some
// thickness, which hide what the fluid's outline spills past them.
fn clearance(point: vec3f) -> Clearance {
  var least = Clearance(FAR, 0);
  for (var k = 0; k < i32(view.solid_count) && solids[k].role < ZONE; k++) {
    let outside = flat_distance(solids[k], point);
    let wall = max(0.005, 0.8 * view.spacing);
    let gap = select(outside, abs(outside - wall) - wall, solids[k].role == CONTAINER);
    if gap < least.distance {
      least = Clearance(gap, k);
    }
  }
  return least;
}
