// The last pass: smooths jagged edges, and draws what lies in front of the fluid.

const CELL_LINES = vec3f(0.45, 0.62, 0.85);

fn brightness(uv: vec2f) -> f32 {
  return sqrt(min(dot(look_up(picture, uv).rgb, vec3f(0.3, 0.55, 0.15)), 1));
}

// Blurs along edges only, after Lottes's FXAA.
fn antialiased(uv: vec2f) -> vec3f {
  let step = 0.5 / view.pixels;
  let falling = brightness(uv + step) - brightness(uv - step);
  let rising = brightness(uv + vec2f(1, -1) * step) - brightness(uv - vec2f(1, -1) * step);
  let along = vec2f(rising - falling, rising + falling);
  let reach = along / (length(along) + 0.04) * step * 1.6;
  return 0.5 * min(look_up(picture, uv + reach).rgb + look_up(picture, uv - reach).rgb, vec3f(6));
}

// The cells of the neighbour search. In 3D, a level cut through them at some height.
fn with_cells(color: vec3f, uv: vec2f, height: f32, strength: f32) -> vec3f {
  let ray = ray_through(uv);
  let depth = (height - view.eye.z) / ray.z;
  let place = (view.eye + depth * ray).xy / view.scale + (view.center - view.cell_corner.xyz).xy;
  let covered = view.cell_span.x == 0 || all(abs(place / view.cell_span.xy - 0.5) < vec2f(0.501));
  if !(depth > 0 && covered) {
    return color;
  }
  let slant = sqrt(1 + ray.xy * ray.xy / (ray.z * ray.z));
  let per_pixel = pixel_size(depth) / view.scale * slant / view.cell_size.xy;
  return mix(color, CELL_LINES, strength * ruling(place / view.cell_size.xy, per_pixel));
}

fn with_walls(color: vec3f, uv: vec2f) -> vec3f {
  let point = on_plane(uv);
  let nearest = clearance(point);
  let solid = solids[nearest.solid];
  let pixel = pixel_size(view.eye.z);
  let pixels = nearest.distance / pixel;
  let edge = exp(min(pixels, 0) / 14);
  var body = mix(vec3f(0.014, 0.026, 0.052), vec3f(0.04, 0.075, 0.14), edge) * (1 + 0.5 * point.y);
  if solid.role == BODY {
    body = livery(solid, point, pixel) * (0.8 - 0.3 * edge * edge);
  }
  return mix(mix(color, body, saturate(0.5 - pixels)), solid.tint, 0.4 * stroke(pixels));
}

// In 2D a zone is hatched, and an opening has arrowheads along the flow.
fn with_marks(under: vec3f, uv: vec2f) -> vec3f {
  let point = on_plane(uv);
  let pixel = pixel_size(view.eye.z);
  var color = under;
  for (var k = 0; k < i32(view.solid_count); k++) {
    let solid = solids[k];
    if solid.role >= ZONE {
      let pixels = nearness(solid, point).distance / pixel;
      let opens = solid.role == OPENING;
      let pitch = select(0.032, 0.018, opens);
      let own = in_own_axes(solid, point) / pitch;
      let slant = own.x + select(own.y, abs(own.y - 2 * round(0.5 * own.y)), opens);
      let line = stroke(0.7 * (slant - round(slant)) * pitch / pixel);
      let strength = max((0.15 + 0.85 * line) * saturate(0.5 - pixels), stroke(pixels));
      color = mix(color, solid.tint, strength * select(0.07, 0.6, opens));
    }
  }
  return color;
}

fn with_glass(under: vec3f, uv: vec2f) -> vec3f {
  let ray = ray_through(uv);
  var color = under;
  for (var k = 0; k < i32(view.solid_count); k++) {
    if solids[k].role >= CONTAINER {
      color = glazed(color, solids[k], ray, true, look_up(picture, uv).a);
    }
  }
  return color;
}

// Rolls off the highlights, and dithers so that dark gradients show no bands.
fn displayed(color: vec3f, pixel: vec2f) -> vec4f {
  let over = max(color - 0.7, vec3f(0));
  let toned = max(color, vec3f(0)) - over + 0.3 * over / (0.3 + over);
  let noise = fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))));
  return vec4f(pow(toned, vec3f(1 / 2.2)) + (noise - 0.5) / 255, 1);
}

@fragment
fn finish(screen: Screen) -> @location(0) vec4f {
  var color: vec3f;
  if is_flat() {
    color = with_marks(with_walls(look_up(picture, screen.uv).rgb, screen.uv), screen.uv);
  } else {
    color = with_glass(antialiased(screen.uv), screen.uv);
  }
  if view.inspecting == 1 {
    color = with_cells(color, screen.uv, -view.extent.z, 0.07);
  }
  return displayed(color, screen.pixel.xy);
}

@fragment
fn finish_loupe(screen: Screen) -> @location(0) vec4f {
  let ray = normalize(ray_through(screen.uv));
  let miss = length(cross(view.eye, ray)) - view.interaction_radius;
  let ring = stroke(miss / pixel_size(length(view.eye)));
  let dots = max(antialiased(screen.uv), vec3f(0.003, 0.007, 0.016));
  let color = with_cells(dots, screen.uv, 0, 0.22);
  return displayed(mix(color, vec3f(1), 0.8 * ring), screen.pixel.xy);
}
