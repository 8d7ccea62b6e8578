#pragma once

#include <span>
#include <vector>

#include "physics/stage.hpp"
#include "program/fields.hpp"

// A pass is a struct template over the number type R and the dimensions D. It has a `name`, and
// names the solver's `Globals`: a struct of numbers that lives on the device. There are 4 kinds.
// physics/stage.hpp describes the stage.
//
// A scalar pass runs once, with the stage or without:
//     static void update(Globals&, const auto& stage);
//
// An item pass runs for 0, 1, ... up to a count, all at once:
//     static void each(const Globals&, const R& item, const auto& stage);
//
// A particle pass names the Fields that it reads, `Self`, and those that it writes, `Result`:
//     Result finish(const Globals&, const Self&, const auto& stage);
//
// A pair pass also names the Fields that it reads from neighbours, `Other`, and never writes them.
// Its members are its sums, and their initial values are how it begins. Before `finish` it gets
//     void pair(const Globals&, const Self&, const Other&, const Vec<R, D>& separation);
// once for each particle within the radius, itself included. The separation points from the other
// to itself. It may also get particles beyond the radius, for which it must add nothing.
namespace riada {

template <class Pass>
concept ParticlePass = requires {
  typename Pass::Self;
};

template <class Pass>
concept ItemPass = requires {
  Pass::itemized;
};

template <class Pass>
concept ScalarPass = !ParticlePass<Pass> && !ItemPass<Pass>;

/// The base of every item pass.
struct ForEachItem {
  static constexpr bool itemized = true;
};

template <ScalarPass Pass>
RIADA_SHARED void update_globals(typename Pass::Globals& globals, const auto& stage) {
  if constexpr (requires { Pass::update(globals); })
    Pass::update(globals);
  else
    Pass::update(globals, stage);
}

template <class Pass>
concept PairPass = requires {
  typename Pass::Other;
};

/// A particle pass as it runs on a Plain stage. It needs a name of its own.
template <class Pass>
struct OnPlainStage : Pass {
  template <class Stage>
  RIADA_SHARED auto finish(const typename Pass::Globals& globals, const typename Pass::Self& self,
                           const Stage& stage) const {
    return Pass::finish(globals, self, Plain<Stage>{stage});
  }
};

/// The passes that an executor is compiled for.
template <template <class, int> class... Pass>
struct PassList {};

/// What a pass declares, as data.
struct PassInfo {
  std::string_view name;
  bool scalar = false;
  bool pairs = false;
  std::span<const FieldInfo> reads;
  std::span<const FieldInfo> neighbor_reads;
  std::span<const FieldInfo> writes;
  Words neighbor_words = 0;
  Words kept_neighbor_words = 0;
  Words written_words = 0;
};

template <class Pass>
constexpr bool writes_what_neighbors_read() {
  for (const FieldInfo& written : Pass::Result::infos) {
    for (const FieldInfo& read : Pass::Other::infos) {
      if (written.stored() && written.record == read.record && written.word == read.word)
        return true;
    }
  }
  return false;
}

template <class Pass>
PassInfo describe() {
  using Kind = FieldInfo::Kind;
  PassInfo info{Pass::name, ScalarPass<Pass>, PairPass<Pass>, {}, {}, {}};
  if constexpr (ParticlePass<Pass>) {
    info.reads = Pass::Self::infos;
    info.writes = Pass::Result::infos;
    info.written_words = Pass::Result::words(Kind::kept) | Pass::Result::words(Kind::scratch);
  }
  if constexpr (PairPass<Pass>) {
    info.neighbor_reads = Pass::Other::infos;
    info.kept_neighbor_words = Pass::Other::words(Kind::kept);
    info.neighbor_words = info.kept_neighbor_words | Pass::Other::words(Kind::scratch);
  }
  return info;
}

/// Globals, rows and sums are structs of nothing but R, so they can be taken number by number.
template <class R, class Struct>
std::span<R> numbers_of(Struct& value) {
  return {reinterpret_cast<R*>(&value), sizeof(Struct) / sizeof(R)};  // NOLINT(bugprone-*)
}

template <class R, class Struct>
std::vector<R> to_numbers(Struct value) {
  const std::span<R> numbers = numbers_of<R>(value);
  return {numbers.begin(), numbers.end()};
}

/// The struct whose k-th number is `number(k)`.
template <class R, class Struct>
Struct from_numbers(const auto& number) {
  Struct result{};
  const std::span<R> numbers = numbers_of<R>(result);
  for (std::size_t k = 0; k < numbers.size(); ++k) numbers[k] = number(k);
  return result;
}

}  // namespace riada
