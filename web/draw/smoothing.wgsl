// Filters along one axis of the picture. Each takes a fixed number of samples at any zoom.

override VERTICAL: bool;
override SPACINGS = 1.0; // How far the depth is smoothed.

fn axis() -> vec2f {
  return select(vec2f(1, 0), vec2f(0, 1), VERTICAL);
}

fn blurred(uv: vec2f, reach: vec2f) -> vec4f {
  let near = look_up(field, uv + 0.4 * reach) + look_up(field, uv - 0.4 * reach);
  let far = look_up(field, uv + 0.8 * reach) + look_up(field, uv - 0.8 * reach);
  return 0.3 * look_up(field, uv) + 0.24 * near + 0.11 * far;
}

// Hides the grain of the particles, and keeps the specks.
@fragment
fn blur_field(screen: Screen) -> @location(0) vec4f {
  let reach = view.spacing / (2 * length(view.eye) * view.lens) * select(1.6, 1.2, is_flat());
  return vec4f(blurred(screen.uv, axis() * reach).rgb, look_up(field, screen.uv).a);
}

@fragment
fn blur_shade(screen: Screen) -> @location(0) vec4f {
  let reach = max(4 / vec2f(textureDimensions(field)), vec2f(0.6 * view.spacing));
  return blurred(screen.uv, axis() * reach);
}

// After the narrow-range filter of Truong and Yuksel 2018. Samples are taken in opposite pairs, and
// a pair is dropped if either lies on another sheet of liquid, so slopes and outlines stay put.
@fragment
fn smooth_depth(screen: Screen) -> @location(0) f32 {
  const PAIRS = 6;
  let depth = depth_at(screen.pixel.xy);
  if depth == 0 {
    return 0;
  }
  let reach = max(SPACINGS * view.spacing / pixel_size(depth), 2);
  let stride = reach / PAIRS;
  let tolerance = 2.5 * view.spacing;
  var last = vec2f(depth);
  var sum = vec2f(depth, 1);
  for (var k = 1; k <= PAIRS; k++) {
    let offset = axis() * round(f32(k) * stride);
    let pair = vec2f(depth_at(screen.pixel.xy + offset), depth_at(screen.pixel.xy - offset));
    if any(abs(pair - last) > vec2f(tolerance)) {
      break;
    }
    last = pair;
    sum += exp(-2.0 * f32(k * k) / (PAIRS * PAIRS)) * vec2f(pair.x + pair.y, 2);
  }
  return sum.x / sum.y;
}
