#include <sys/mman.h>
#include <tbb/parallel_reduce.h>
#include <tbb/task_arena.h>

#include <cstdlib>
#include <cstring>
#include <thread>
#include <utility>

#include "neighbors/cpu_index.hpp"
#include "neighbors/cpu_lists.hpp"
#include "neighbors/cpu_sort.hpp"
#include "neighbors/host_memory.hpp"
#include "neighbors/machine.hpp"
#include "program/stopwatch.hpp"

namespace riada {
namespace {

using Range = tbb::blocked_range<std::size_t>;

std::size_t chunks_of(const Search& search) {
  return (search.queries.count + ListChunk::askers - 1) / ListChunk::askers;
}

ListChunk chunk_of(const Search& search, std::size_t k) {
  return {search, k * ListChunk::askers,
          std::min((k + 1) * ListChunk::askers, search.queries.count)};
}

class CpuMachine : public Machine {
 public:
  explicit CpuMachine(const NeighborOptions& options) : go_on_(options.go_on) {
    if (options.threads > 0)
      arena_.emplace(std::min(options.threads, tbb::info::default_concurrency()));
  }

  /// Touching fresh memory takes several times longer in small pages than in huge ones.
  void* allocate(std::size_t bytes) override {
    constexpr std::size_t huge_page = 2 << 20;
    const std::size_t page = bytes < huge_page ? 64 : huge_page;
    bytes = (bytes + page - 1) / page * page;
    void* const memory = std::aligned_alloc(page, bytes);
    if (memory == nullptr) throw std::bad_alloc();
    if (page == huge_page) madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
  }

  void release(void* memory) noexcept override { std::free(memory); }

  void copy(void* to, const void* from, std::size_t bytes) override {
    each_range(bytes, 1 << 20, [&](const Range& range) {
      std::memcpy(static_cast<std::byte*>(to) + range.begin(),
                  static_cast<const std::byte*>(from) + range.begin(), range.size());
    });
  }

  void clear(void* memory, std::size_t bytes) override { std::memset(memory, 0, bytes); }

  std::size_t most_bytes() override { return free_host_bytes(); }

  Extent measure(const Points& points) override {
    const auto add = [points](const Range& range, Extent sum) {
      for (std::size_t i = range.begin(); i < range.end(); ++i) sum = sum + Extent::of(points, i);
      return sum;
    };
    Extent extent;
    run([&] {
      extent = tbb::parallel_reduce(Range(0, points.count, 8192), Extent(), add, std::plus());
    });
    return extent;
  }

  void sort(const SpotSort& job) override {
    run([&] { sort_.run(job); });
  }

  void count(const Search& search, std::uint32_t* counts, std::int64_t most,
             bool to_fill) override {
    std::atomic room = most;
    const auto caller = std::this_thread::get_id();
    Stopwatch watch;
    const std::size_t chunks = chunks_of(search);
    // Where memory is short, the lists themselves need it.
    const std::size_t words = chunks * ListChunk::tape_size;
    const bool taping = to_fill && std::cmp_less(words, std::max<std::int64_t>(most / 2, 1 << 22));
    std::int32_t* const reel = taping ? reel_.room_for(words) : nullptr;
    tapes_.assign(chunks, nullptr);
    each_range(chunks, 1, [&](const Range& range) {
      // The tapes of a range lie end to end, so short lists touch little of the reel.
      std::int32_t* tape = taping ? reel + range.begin() * ListChunk::tape_size : nullptr;
      for (std::size_t k = range.begin(); k < range.end(); ++k) {
        if (std::int32_t* const end = count_chunk(chunk_of(search, k), tape, counts, room))
          tapes_[k] = std::exchange(tape, end);
        if (!go_on_ || std::this_thread::get_id() != caller || watch.seconds() < 0.1) continue;
        watch = {};
        if (go_on_()) continue;
        room = -1;
        throw RunError("the search was stopped");
      }
    });
  }

  void sum(const std::uint32_t* counts, std::int64_t* offsets, std::size_t size) override {
    run([&] { sum_counts(counts, offsets, size); });
  }

  void fill(const Search& search, const std::int64_t* offsets, std::int32_t* indices) override {
    each_range(chunks_of(search), 1, [&](const Range& range) {
      for (std::size_t k = range.begin(); k < range.end(); ++k)
        fill_chunk(chunk_of(search, k), tapes_[k], offsets, indices);
    });
  }

  void describe(const Description& job) override {
    each_range(job.search.queries.count, ListChunk::askers, [job](const Range& range) {
      for (std::size_t rank = range.begin(); rank < range.end(); ++rank) job.describe(rank, 0, 1);
    });
  }

 private:
  template <class Work>
  void run(const Work& work) {
    arena_ ? arena_->execute(work) : work();
  }

  template <class Body>
  void each_range(std::size_t size, std::size_t least, const Body& body) {
    if (size == 0) return;
    if (size <= least) return body(Range(0, size));
    run([&] { tbb::parallel_for(Range(0, size, least), body); });
  }

  std::function<bool()> go_on_;
  CpuSort sort_{*this};
  Buffer<std::int32_t> reel_{*this};
  std::vector<const std::int32_t*> tapes_;  ///< Of each chunk.
  std::optional<tbb::task_arena> arena_;    ///< Without one, the caller's own arena serves.
};

}  // namespace

std::unique_ptr<Machine> make_cpu_machine(const NeighborOptions& options) {
  return std::make_unique<CpuMachine>(options);
}

}  // namespace riada
