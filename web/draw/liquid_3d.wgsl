// Shades the smoothed depth as water (van der Laan, Green and Sainz 2009).

fn surface_at(pixel: vec2f) -> vec3f {
  return view.eye + depth_at(pixel) * ray_through(pixel / view.pixels);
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

// The depth of the liquid, or else of the scenery.
fn nearest_at(pixel: vec2f) -> f32 {
  let depth = depth_at(pixel);
  return select(depth, textureLoad(picture, vec2i(pixel), 0).a, depth == 0);
}

// From 0 where the surface is flat or hollow, to 1 on a drop.
fn bulging(pixel: vec2f, depth: f32) -> f32 {
  let reach = max(1.5 * view.spacing / pixel_size(depth), 2);
  var sum = 0.0;
  for (var k = 0; k < 4; k++) {
    let offset = reach * vec2f(cos(0.25 * PI * f32(k)), sin(0.25 * PI * f32(k)));
    let pair = vec2f(nearest_at(pixel + offset), nearest_at(pixel - offset));
    sum += clamp((pair.x + pair.y - 2 * depth) / view.spacing, -1, 2);
  }
  return smoothstep(0.3, 8.0, sum);
}

@fragment
fn liquid_3d(screen: Screen) -> @location(0) vec4f {
  let pixel = screen.pixel.xy;
  let behind = look_up(picture, screen.uv);
  let depth = depth_at(pixel);
  if depth == 0 {
    return behind;
  }
  let ray = ray_through(screen.uv);
  let direction = normalize(ray);
  let point = view.eye + depth * ray;
  let slope = cross(tangent(point, pixel, vec2f(0, 1)), tangent(point, pixel, vec2f(1, 0)));
  var normal = normalize(slope * 1e6 - 1e-6 * direction);

  // Liquid that touches glass takes its shape, and never shows past its outline.
  let bulge = bulging(pixel, depth);
  var pressed = 0.0;
  for (var k = 0; k < i32(view.solid_count); k++) {
    let solid = solids[k];
    if solid.role == CONTAINER {
      // Fluid may well lie outside a mesh and within its bounds, unless those are the scene's.
      let unsure = solid.shape == MESH && any(solid.b - solid.a < 1.99 * view.extent);
      let outside = select(nearness(solid, point).distance, FAR, unsure);
      let met = passage(solid, view.eye, ray);
      let span = met.span;
      if span.x >= span.y && outside < 2.5 * view.dot_radius {
        return behind;
      }
      let pane = spot_on(solid, met.nodes.x, view.eye + span.x * ray).normal;
      let gap = (span.x - depth) * dot(ray, pane) / view.spacing;
      let touches = span.x < span.y && span.x > 0;
      let closeness = 1 - smoothstep(0.55, 0.9, abs(gap + 0.2));
      pressed = f32(touches) * closeness * (1 - smoothstep(0.5, 0.9, bulge));
      normal = select(normal, normalize(mix(normal, pane, pressed)), touches);
    }
  }

  let amount = look_up(field, screen.uv);
  let thickness = clamp(amount.r, 0.5 * view.spacing, behind.a - depth + view.spacing);
  let bent = refract(direction, normal, 1 / 1.33);
  let through = look_up(picture, uv_of(point + bent * min(0.7 * thickness, 0.22)));
  let beneath = select(behind.rgb, through.rgb, through.a > depth);

  let tint = tint_at(screen.uv);
  let scattered = 0.26 * pow(tint, vec3f(1.25));
  let light = exp(-0.9 * absorption(tint) * fluid_above(point + 0.05 * bent));
  let glow = scattered * (0.22 + 1.3 * light) * (0.75 + 0.45 * dot(normal, SUN));
  let clear = exp(-absorption(tint) * (thickness + 0.04));
  var color = beneath * clear + glow * (1 - exp(-2.5 * thickness - 0.7));
  // A drop is a lens, and shows the bright floor at its top.
  let cosine = -dot(direction, normal);
  color += clear * 0.75 * sqrt(tint) * pow(saturate(1 - cosine), 2) * saturate(0.6 + normal.z);

  // Fast water is full of air where it is thin, or where it bulges into drops and crests.
  let speed = amount.g / max(amount.r, 1e-5);
  let thin = exp(-0.5 * amount.r / view.spacing);
  let crest = bulge * (1 - pressed);
  let froth = smoothstep(0.15, 0.8, speed) * (0.06 * thin + 0.6 * crest * crest);
  color = mix(color, 1.2 * pow(tint, vec3f(0.2)) * (0.8 + 0.3 * dot(normal, SUN)), froth);
  let glint = pow(saturate(dot(normal, normalize(SUN - 1.6 * direction))), 70);
  color += crest * (1.3 * glint + 0.5 * scattered);

  let mirror = surroundings(reflect(direction, normal));
  return vec4f(mix(color, mirror, reflectance(cosine) * (1 - 0.7 * pressed)), behind.a);
}
