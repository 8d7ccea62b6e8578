// The stage's rows, for scalar and item passes.

@bind var<storage, read_write> rows: array<f32>;

fn row_word(k: u32) -> f32 {
  return rows[k];
}

fn set_row_word(k: u32, value: f32) -> f32 {
  rows[k] = value;
  return 0.0;
}
