// The three rounds of neighbors/sort.hpp share this.

struct Entry {
  bin: u32,
  arrival: u32,
  code: u32,
}
