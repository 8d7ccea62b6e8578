// The three rounds of neighbors/sort.hpp share this.

const left_out = 0xffffffffu; // As a bin.

struct Entry {
  bin: u32,
  arrival: u32,
  code: u32,
}
