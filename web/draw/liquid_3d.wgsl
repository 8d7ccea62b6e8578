// Shades the smoothed depth as water (van der Laan, Green and Sainz 2009).

const SCATTERED = vec3f(0.012, 0.20, 0.42);
const FOAM = vec3f(0.80, 0.92, 1.0);

fn surface_at(pixel: vec2f) -> vec3f {
  let depth = textureLoad(depths, vec2i(clamp(pixel, vec2f(0), view.pixels - 1)), 0).r;
  return view.eye + depth * ray_through(pixel / view.pixels);
}

// Where one side lies on another sheet of liquid, the other side alone gives the slope.
fn tangent(point: vec3f, pixel: vec2f, step: vec2f) -> vec3f {
  let ahead = surface_at(pixel + step) - point;
  let behind = point - surface_at(pixel - step);
  let lengths = vec2f(length(ahead), length(behind));
  if max(lengths.x, lengths.y) < 2 * min(lengths.x, lengths.y) {
    return ahead + behind;
  }
  return select(behind, ahead, lengths.x < lengths.y);
}

@fragment
fn liquid_3d(screen: Screen) -> @location(0) vec4f {
  let pixel = screen.pixel.xy;
  let behind = look_up(picture, screen.uv);
  let depth = textureLoad(depths, vec2i(pixel), 0).r;
  if depth == 0 {
    return behind;
  }
  let ray = ray_through(screen.uv);
  let direction = normalize(ray);
  let point = view.eye + depth * ray;
  let slope = cross(tangent(point, pixel, vec2f(0, 1)), tangent(point, pixel, vec2f(1, 0)));
  var normal = normalize(slope * 1e6 - 1e-6 * direction);

  // Liquid that touches glass takes its shape, and never shows past its outline.
  var pressed = 0.0;
  for (var k = 0; k < i32(view.solid_count); k++) {
    let solid = solids[k];
    if solid.container == 1 {
      let outside = nearness(solid, point).distance;
      let span = passage(solid, view.eye, ray);
      if span.x >= span.y && outside < 2.5 * view.dot_radius {
        return behind;
      }
      let pane = normal_of(solid, view.eye + span.x * ray);
      let gap = (span.x - depth) * dot(ray, pane) / view.spacing;
      pressed = f32(span.x < span.y && span.x > 0) * (1 - smoothstep(0.35, 0.7, abs(gap + 0.2) - 0.2));
      normal = normalize(mix(normal, pane, pressed));
    }
  }

  let amount = look_up(field, screen.uv);
  let thickness = clamp(amount.r, 0.5 * view.spacing, behind.a - depth + view.spacing);
  let bent = refract(direction, normal, 1 / 1.33);
  let through = look_up(picture, uv_of(point + bent * min(0.7 * thickness, 0.22)));
  let beneath = select(behind.rgb, through.rgb, through.a > depth);

  let light = exp(-0.6 * ABSORPTION * fluid_above(point + 0.05 * bent));
  let glow = SCATTERED * (0.35 + 0.9 * light) * (0.7 + 0.4 * dot(normal, SUN));
  let clear = exp(-ABSORPTION * (thickness + 0.035));
  var color = beneath * clear + glow * (1 - exp(-3.5 * thickness - 0.3));

  // Fast, thin water is full of air.
  let speed = amount.g / max(amount.r, 1e-5);
  let froth = smoothstep(0.25, 1.0, speed) * (0.10 + 0.55 * exp(-0.35 * amount.r / view.spacing));
  color = mix(color, FOAM * (0.65 + 0.35 * dot(normal, SUN)), froth);

  let mirror = surroundings(reflect(direction, normal));
  return vec4f(mix(color, mirror, reflectance(-dot(direction, normal)) * (1 - 0.7 * pressed)), behind.a);
}
