// The stage's rows, for a pass over particles.

@bind var<uniform> rows: array<vec4f, 4096>;

fn row_word(k: u32) -> f32 {
  return rows[k / 4u][k % 4u];
}
