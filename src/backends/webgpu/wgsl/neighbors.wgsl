// Calls `visit(j)` for each neighbour. Candidates that pass the sieve are first gathered as batches
// of bits, so that threads side by side then spend one loop on them, and not one for each row.

@bind var<storage, read> codes: array<vec4u>;

const most_batches = 16u;
var<private> batches: array<vec2u, most_batches>; // Bit b of y stands for sorted position x - b.
var<private> batch_count: u32;
var<private> searcher: Place;
var<private> among_strays: bool;

fn drain() {
  var k = 0u;
  var batch = vec2u();
  loop {
    if batch.y == 0u {
      if k == batch_count {
        break;
      }
      batch = batches[k];
      k++;
    }
    let bit = firstLeadingBit(batch.y);
    batch.y ^= 1u << bit;
    visit(batch.x - bit);
  }
  batch_count = 0u;
}

fn sift(four: vec4u, sieve: Sieve) -> u32 {
  let b = four - sieve.center;
  let squares = vec4i(dot4I8Packed(b.x, b.x), dot4I8Packed(b.y, b.y), dot4I8Packed(b.z, b.z), dot4I8Packed(b.w, b.w));
  let bits = select(vec4u(), vec4u(8u, 4u, 2u, 1u), squares < vec4i(sieve.limit));
  return bits.x | bits.y | bits.z | bits.w;
}

fn without_strangers(last: u32, mask: u32) -> u32 {
  var kept = mask;
  for (var rest = mask; rest != 0u; rest &= rest - 1u) {
    let bit = firstTrailingBit(rest);
    if !within_a_lap(searcher, Place(record0[last - bit], record1[last - bit])) {
      kept ^= 1u << bit;
    }
  }
  return kept;
}

fn visit_run(first: u32, end: u32, sieve: Sieve) {
  var begin = first;
  while begin < end {
    var next = begin & ~3u;
    let stop = min(next + 32u, end);
    var mask = 0u;
    loop {
      mask = (mask << 8u) | (sift(codes[next / 4u], sieve) << 4u) | sift(codes[next / 4u + 1u], sieve);
      next += 8u;
      if next >= stop {
        break;
      }
    }
    mask = (mask >> (next - stop)) & (0xffffffffu >> (32u - (stop - begin)));
    if among_strays {
      mask = without_strangers(stop - 1u, mask);
    }
    batches[batch_count] = vec2u(stop - 1u, mask);
    batch_count += u32(mask != 0u);
    if batch_count == most_batches {
      drain();
    }
    begin = stop;
  }
}

fn for_each_neighbor(place: Place, strays: bool) {
  searcher = place;
  among_strays = strays;
  for_each_run(ticks_of(place));
  drain();
}
