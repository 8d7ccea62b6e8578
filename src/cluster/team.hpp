#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "riada/simulation.hpp"

namespace riada {

/// The processes of one run, which are called ranks. This base is a process by itself, and
/// mpi_team.cpp has the rest. All ranks make the same calls in the same order, on one thread, but
/// for those that name another rank. Any call throws on rank 0 once another rank has given up.
class Team {
 public:
  struct Seat {
    int rank = 0;
    int ranks = 1;
    int local_rank = 0;  ///< Among those on this machine.
    int local_ranks = 1;
    bool takes_gpu_memory = false;  ///< Whether messages may lie in it.
    bool stages = false;            ///< Whether messages go by a copy even where they need not.
  };

  static Team& alone() {
    static Team team;  // It has no state that changes.
    return team;
  }

  Team() = default;
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  virtual ~Team() = default;

  [[nodiscard]] const Seat& seat() const { return seat_; }
  [[nodiscard]] int rank() const { return seat_.rank; }
  [[nodiscard]] int ranks() const { return seat_.ranks; }
  [[nodiscard]] bool leads() const { return seat_.rank == 0; }
  [[nodiscard]] bool several() const { return seat_.ranks > 1; }

  /// Each number becomes its sum over the ranks, modulo 2^64, or its maximum.
  virtual void add(std::span<std::uint64_t> /*numbers*/) {}
  virtual void raise(std::span<std::uint64_t> /*numbers*/) {}

  /// The numbers are an equal part for each rank. They become the parts that were for this one.
  virtual void trade(std::span<std::uint64_t> /*numbers*/) {}

  /// These two only begin a message. Its bytes must be left alone until it has been awaited.
  virtual void send(int /*to*/, std::span<const std::byte> /*bytes*/) {}
  virtual void receive(int /*from*/, std::span<std::byte> /*bytes*/) {}
  virtual void await_sent() {}
  virtual void await_received() {}

  /// Lets the messages that were begun move on, and does not wait.
  virtual void nudge() {}

  /// For an error that the others may not have met. Only rank 0 returns, to report the first
  /// error. Any other hands its own to rank 0, and waits to be ended.
  virtual void give_up(const std::exception& /*error*/) {}

  /// The last call. An exit status other than 0 ends every rank at once.
  virtual void disband(int /*status*/) {}

  std::uint64_t sum(std::uint64_t own) {
    add({&own, 1});
    return own;
  }

  /// Of numbers that are not negative.
  double maximum(double own) {
    auto bits = std::bit_cast<std::uint64_t>(own);
    raise({&bits, 1});
    return std::bit_cast<double>(bits);
  }

  bool any(bool own) { return sum(own ? 1 : 0) > 0; }
  void meet() { sum(0); }

  /// The values of every rank, one rank after another.
  template <class Value>
  std::vector<Value> join(const std::vector<Value>& own) {
    std::vector<std::uint64_t> sizes(ranks());
    sizes[rank()] = own.size();
    add(sizes);
    std::size_t first = 0;
    std::size_t size = 0;
    for (int other = 0; other < ranks(); size += sizes[other++]) {
      if (other == rank()) first = size;
    }
    std::vector<std::uint64_t> words((size * sizeof(Value) + 7) / 8);
    const std::span<std::byte> bytes = std::as_writable_bytes(std::span(words));
    std::ranges::copy(std::as_bytes(std::span(own)), bytes.begin() + first * sizeof(Value));
    add(words);
    std::vector<Value> all(size);
    std::ranges::copy(bytes.first(size * sizeof(Value)),
                      std::as_writable_bytes(std::span(all)).begin());
    return all;
  }

  /// Rank 0 calls `take(values)` for each rank in turn, so it never holds those of more than two.
  template <class Value, class Take>
  void in_turn(std::span<const Value> own, const Take& take) {
    const std::vector<std::size_t> sizes = join(std::vector{own.size()});
    if (!leads()) {
      send(0, std::as_bytes(own));
      return await_sent();
    }
    take(own);
    for (int other = 1; other < ranks(); ++other) {
      std::vector<Value> values(sizes[other]);
      receive(other, std::as_writable_bytes(std::span(values)));
      await_received();
      take(std::span<const Value>(values));
    }
  }

  /// Sends each value to the rank `home(value)`, and gives those that came to this one.
  template <class Value, class Home>
  std::vector<Value> deal(std::vector<Value> own, const Home& home) {
    if (!several()) return own;
    std::vector<std::vector<Value>> piles(ranks());
    for (const Value& value : own) piles[home(value)].push_back(value);
    std::vector<std::uint64_t> sizes(ranks());
    std::ranges::transform(piles, sizes.begin(), &std::vector<Value>::size);
    trade(sizes);
    std::size_t size = 0;
    for (const std::uint64_t part : sizes) size += part;
    own.resize(size);
    std::span<Value> rest = own;
    for (int other = 0; other < ranks(); rest = rest.subspan(sizes[other++])) {
      receive(other, std::as_writable_bytes(rest.first(sizes[other])));
      send(other, std::as_bytes(std::span(piles[other])));
    }
    await_received();
    await_sent();
    return own;
  }

  /// Of `count` things in a row, the first that is this rank's and the first that is the next's.
  [[nodiscard]] std::pair<std::size_t, std::size_t> share_of(std::size_t count) const {
    return {count * rank() / ranks(), count * (rank() + 1) / ranks()};
  }

 protected:
  Seat seat_;
};

inline Team& team_of(const RunOptions& options) {
  return options.team != nullptr ? *options.team : Team::alone();
}

}  // namespace riada
