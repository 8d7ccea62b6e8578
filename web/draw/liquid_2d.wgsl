// Shades the fluid's field as a slab of water that is lit from above and rounded at its edges.

// 1 in the bulk. Near a wall, it makes up for the blots that the wall leaves out.
fn fullness(uv: vec2f, wall: f32) -> f32 {
  return look_up(field, uv).r / mix(0.45, 1.0, smoothstep(-0.2, 1.4, wall / view.spacing));
}

// The length of water that a slanted ray of light has crossed. It goes into `shade`.
@fragment
fn soak(screen: Screen) -> @location(0) vec4f {
  const STEPS = 28;
  let point = on_plane(screen.uv);
  let left = min(point.x, 2 * view.spacing - view.extent.x); // No light comes through the wall.
  var water = 0.0;
  var above = 0.0;
  for (var k = 1; k <= STEPS; k++) {
    let way = 0.7 * pow(f32(k) / STEPS, 1.6);
    let place = point + vec3f(-0.22, 1, 0) * 0.5 * (way + above);
    let uv = uv_of(vec3f(max(place.x, left), place.yz));
    water += (way - above) * smoothstep(0.1, 0.8, look_up(field, uv).r);
    above = way;
  }
  return vec4f(water, 0, 0, 0);
}

@fragment
fn liquid_2d(screen: Screen) -> @location(0) vec4f {
  let uv = screen.uv;
  let behind = look_up(picture, uv);
  let amount = look_up(field, uv);
  if amount.r < 0.02 {
    return behind;
  }
  let wall = clearance(on_plane(uv)).distance;
  let full = fullness(uv, wall);
  let reach = max(0.6 * view.spacing, 2 * pixel_size(view.eye.z));
  let step = reach / (2 * view.eye.z * view.lens);
  let slope = 0.5 * vec2f(
    fullness(uv + vec2f(step.x, 0), wall) - fullness(uv - vec2f(step.x, 0), wall),
    fullness(uv - vec2f(0, step.y), wall) - fullness(uv + vec2f(0, step.y), wall),
  );

  // The outline is a level of the field, which a greater drawn radius lowers.
  let level = clamp(0.085 * view.spacing / view.dot_radius, 0.06, 0.45);
  let inward = (full - level) / max(length(slope), 0.02) * reach / pixel_size(view.eye.z);
  let cover = saturate(inward + 0.5);
  let edge = (1 - smoothstep(level, 0.85, full)) * smoothstep(0.0, 1.0, wall / view.spacing);
  let normal = normalize(vec3f(-5 * slope * edge, 1));

  let water = look_up(shade, uv).r;
  let ripple = look_up(shade, uv + vec2f(0.01, 0)).r - look_up(shade, uv - vec2f(0.01, 0)).r;
  let speed = amount.g / amount.r;
  let bend = vec2f(0.25 * ripple, 0.02 * water) - 3 * normal.xy * step;
  let beneath = look_up(picture, uv + bend).rgb;
  let tint = tint_at(uv);
  let shallow = 0.8 * tint;
  let foam = pow(tint, vec3f(0.06));
  // Materials must stay distinct, however deep they lie.
  let deep = select(0.12 * tint * tint * tint, 0.3 * tint * tint, view.materials > 1);
  var color = mix(deep, shallow, exp(-9 * water)) + 2.4 * beneath * sqrt(tint);
  let speck = amount.a * (0.10 + 0.9 * min(speed, 0.6));
  color += 0.85 * pow(tint, vec3f(0.4)) * (0.55 * smoothstep(0.02, 1.0, speed) + speck);
  color = mix(color, foam, smoothstep(0.3, 1.2, speed) * (1 - smoothstep(0.45, 1.0, full)) * 0.7);

  let gleam = pow(saturate(dot(normal, normalize(vec3f(-0.25, 0.8, 0.6)))), 10);
  let outline = exp(-0.6 * max(inward, 0) / view.line_width);
  color += foam * (0.55 * gleam * edge + 0.35 * outline);
  let halo = shallow * 0.12 * smoothstep(0.02, 1.2 * level, amount.r);
  return vec4f(mix(behind.rgb + halo, color, cover), behind.a);
}
