// Walks the tree of a mesh, in the solid's own axes. A box that is missed is skipped with all that
// it holds, so there is no stack.

// Where a ray enters and leaves, and for a mesh the nodes there. It misses unless x < y.
struct Passage {
  span: vec2f,
  nodes: vec2u,
}

fn through_slab(low: f32, high: f32, ray: f32) -> vec2f {
  let ends = vec2f(low, high) / select(ray, 1e-9, abs(ray) < 1e-9);
  return vec2f(min(ends.x, ends.y), max(ends.x, ends.y));
}

fn overlap(a: vec2f, b: vec2f) -> vec2f {
  return vec2f(max(a.x, b.x), min(a.y, b.y));
}

fn through_box(low: vec3f, high: vec3f, ray: vec3f) -> vec2f {
  let across = overlap(through_slab(low.x, high.x, ray.x), through_slab(low.y, high.y, ray.y));
  return overlap(across, through_slab(low.z, high.z, ray.z));
}

// How far along a ray a triangle lies, or 0 (Möller and Trumbore 1997).
fn to_triangle(node: Node, start: vec3f, ray: vec3f) -> f32 {
  let normal = cross(node.b - node.a, node.c - node.a);
  let swept = cross(start - node.a, ray);
  let found = vec3f(
    -dot(swept, node.c - node.a),
    dot(swept, node.b - node.a),
    dot(normal, node.a - start),
  ) / dot(normal, ray);
  return select(0, found.z, min(min(found.x, found.y), 1 - found.x - found.y) > -1e-4);
}

// The first and the last triangle ahead. Even a sheet gets a little depth.
fn through_mesh(solid: Solid, start: vec3f, ray: vec3f) -> Passage {
  var span = vec2f(FAR, 0);
  var met = vec2u(0);
  for (var k = u32(solid.nodes.x); k < u32(solid.nodes.y); k++) {
    let node = nodes[k];
    if node.held > 0 {
      let box = through_box(node.a - start, node.b - start, ray) + vec2f(-1e-5, 1e-5);
      let matters = box.y > max(box.x, 0) && (box.x < span.x || box.y > span.y);
      k += select(u32(node.held), 0, matters);
    } else {
      let depth = to_triangle(node, start, ray);
      let further = vec2(span.x > depth, depth > span.y) & vec2(depth > 0);
      span = select(span, vec2f(depth), further);
      met = select(met, vec2u(k), further);
    }
  }
  return Passage(span + vec2f(0, 1e-4), met);
}

fn to_line(from_point: vec3f, to_point: vec3f, point: vec3f) -> f32 {
  let line = to_point - from_point;
  let share = saturate(dot(point - from_point, line) / max(dot(line, line), 1e-20));
  return distance(point, from_point + share * line);
}

fn to_crease(node: Node, point: vec3f) -> f32 {
  let sides = vec3f(
    to_line(node.a, node.b, point),
    to_line(node.b, node.c, point),
    to_line(node.c, node.a, point),
  );
  let sharp = select(vec3f(FAR), sides, (vec3u(u32(node.creases)) & vec3u(1, 2, 4)) != vec3u(0));
  return min(sharp.x, min(sharp.y, sharp.z));
}

// In 2D: the distance to the outline, up to some reach. It is negative if a ray to the right
// crosses an odd number of lines.
fn to_outline(solid: Solid, point: vec3f) -> f32 {
  var least = max(0.1, 2 * view.spacing);
  var inside = false;
  for (var k = u32(solid.nodes.x); k < u32(solid.nodes.y); k++) {
    let node = nodes[k];
    let level = (node.a.y > point.y) != (node.b.y > point.y);
    if node.held > 0 {
      let near = distance(point, clamp(point, node.a, node.b)) < least;
      k += select(u32(node.held), 0, near || (level && point.x < node.b.x));
    } else {
      least = min(least, to_line(node.a, node.b, point));
      let left = cross(node.b - node.a, point - node.a).z > 0;
      inside = inside != (level && left == (node.b.y > node.a.y));
    }
  }
  return select(least, -least, inside);
}
