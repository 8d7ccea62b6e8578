// Included once for each instruction set: see hwy/foreach_target.h.
#if defined(RIADA_KERNELS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RIADA_KERNELS_INL
#undef RIADA_KERNELS_INL
#else
#define RIADA_KERNELS_INL
#endif

#include <hwy/cache_control.h>

#include "backends/cpu/executor.hpp"
#include "backends/cpu/stage-inl.hpp"

// Each lane of a pack is one particle, and all lanes walk their lists together.
HWY_BEFORE_NAMESPACE();
namespace riada::HWY_NAMESPACE {

using PackRow = std::array<std::array<Pack, 4>, most_records>;

template <unsigned Records, int First = 0, class Index>
HWY_INLINE void gather_row(PackRow& row, const Columns& columns, const Index& index) {
  if constexpr ((Records >> First & 1) != 0) row[First] = gather(columns[First], index);
  if constexpr (Records >> First > 1) gather_row<Records, First + 1>(row, columns, index);
}

template <class Fields>
HWY_INLINE Fields unpack_lanes(const PackRow& row, const Space& space,
                               const Pack& serial = Pack()) {
  Fields fields;
  fields.for_each_number([&](FieldInfo::Kind kind, int record, int word, Pack& number) HWY_ATTR {
    if (kind == FieldInfo::Kind::position) {
      number =
          (from_words(row[high_record][word]) * Space::lap + from_words(row[low_record][word])) *
          space.unit[word];
    } else {
      number = kind == FieldInfo::Kind::serial ? serial : row[record][word];
    }
  });
  return fields;
}

template <class Result>
HWY_INLINE void store_lanes(Result result, const Columns& columns, Chunk& chunk,
                            std::uint32_t first,
                            const std::array<std::uint32_t, lanes>& particles) {
  const std::uint32_t count = std::min(lanes, chunk.end - first);
  result.for_each_number([&](FieldInfo::Kind kind, int record, int word, Pack& number) HWY_ATTR {
    std::array<std::uint32_t, lanes> bits;
    const hn::RebindToUnsigned<Floats> words;
    hn::StoreU(hn::BitCast(words, number.raw), words, bits.data());
    for (std::uint32_t lane = 0; lane < count; ++lane) {
      if (kind == FieldInfo::Kind::maximum)
        chunk.maxima[word] = std::max(chunk.maxima[word], bits[lane]);
      else
        columns[record][particles[lane]].words[word] = bits[lane];
    }
  });
}

/// A lane whose list has ended reads on into the next, and is told that those are far away.
template <int D, class Pass>
HWY_INLINE void visit_neighbors(Pass& pass, const typename Pass::Globals& globals,
                                const typename Pass::Self& self, const std::array<Pack, 4>& low,
                                const PassData& data, const Chunk& chunk, std::uint32_t first) {
  const std::uint32_t* const offsets = chunk.offsets.data() + (first - chunk.begin);
  std::array<const std::uint32_t*, lanes> lists;
  std::array<float, lanes> lengths;
  for (std::uint32_t lane = 0; lane < lanes; ++lane) {
    lists[lane] = chunk.neighbors.points.data() + offsets[lane];
    lengths[lane] = static_cast<float>(offsets[lane + 1] - offsets[lane]);
  }
  const auto longest = static_cast<std::size_t>(*std::max_element(lengths.begin(), lengths.end()));
  const std::uint32_t* const next_lists = chunk.neighbors.points.data() + offsets[lanes];
  const std::size_t next_size = chunk.neighbors.size - offsets[lanes];
  const Space space = data.space;
  Pack left(hn::LoadU(Floats(), lengths.data()));
  for (std::size_t k = 0; k < longest; ++k, left = left - 1.0f) {
    hwy::Prefetch(next_lists + std::min(k * lanes, next_size));
    PackRow row;
    gather_row<Pass::Other::records | 1U << low_record>(row, data.particles,
                                                        [&](int lane) { return lists[lane][k]; });
    auto separation = Vec<Pack, D>::of([&](int axis) HWY_ATTR {
      return from_words(low[axis], row[low_record][axis]) * space.unit[axis];
    });
    separation[0] = select(left > 0.0f, separation[0], 2 * space.radius);
    pass.pair(globals, self, unpack_lanes<typename Pass::Other>(row, space), separation);
  }
}

template <class Struct>
HWY_INLINE Struct broadcast(const float* numbers) {
  return from_numbers<Pack, Struct>([&](std::size_t k) HWY_ATTR { return Pack(numbers[k]); });
}

template <class Pass, int D>
HWY_FLATTEN void run_chunk(const PassData& data, Chunk* chunk) {
  const auto globals = broadcast<typename Pass::Globals>(data.globals);
  PackStage stage(data.stage);

  for (std::uint32_t first = chunk->begin; first < chunk->end; first += lanes) {
    std::array<std::uint32_t, lanes> particles;
    for (std::uint32_t lane = 0; lane < lanes; ++lane)
      particles[lane] = data.portion.particle(std::min(first + lane, chunk->end - 1));
    PackRow row;
    gather_row<Pass::Self::records | 1U << low_record>(row, data.own,
                                                       [&](int lane) { return particles[lane]; });
    const Pack serial(hn::Iota(Floats(), static_cast<float>(first - data.tally->first_new)));
    const auto self = unpack_lanes<typename Pass::Self>(row, data.space, serial);
    Pass pass{};
    if constexpr (PairPass<Pass>)
      visit_neighbors<D>(pass, globals, self, row[low_record], data, *chunk, first);
    stage.live = flag<Pack>(Pack(hn::Iota(Floats(), 0)) < static_cast<float>(chunk->end - first));
    store_lanes(pass.finish(globals, self, stage), data.own, *chunk, first, particles);
  }
}

template <class Pass>
typename Pass::Globals plain_globals(const PassData& data) {
  return from_numbers<float, typename Pass::Globals>(
      [&](std::size_t k) { return data.globals[k]; });
}

template <class Pass>
void run_scalar(const PassData& data, Chunk* /*chunk*/) {
  auto globals = plain_globals<Pass>(data);
  update_globals<Pass>(globals, data.stage);
  std::copy_n(numbers_of<float>(globals).data(), sizeof(globals) / sizeof(float), data.globals);
}

template <class Pass>
void run_items(const PassData& data, Chunk* /*chunk*/) {
  const auto globals = plain_globals<Pass>(data);
  parallel_each(
      data.items, [&](std::size_t k) { Pass::each(globals, static_cast<float>(k), data.stage); },
      512);
}

template <template <class, int> class Pass, int D>
CpuKernel kernel_of() {
  if constexpr (ScalarPass<Pass<float, D>>)
    return run_scalar<Pass<float, D>>;
  else if constexpr (ItemPass<Pass<float, D>>)
    return run_items<Pass<float, D>>;
  else
    return run_chunk<Pass<Pack, D>, D>;
}

template <template <class, int> class... Pass>
KernelTable<CpuKernel> kernels_of(PassList<Pass...> /*passes*/) {
  return {{Pass<float, 3>::name, {kernel_of<Pass, 2>(), kernel_of<Pass, 3>()}}...};
}

}  // namespace riada::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
