#include "riada/neighbors.hpp"

#include <fmt/format.h>

#include <bit>
#include <numeric>

#include "neighbors/charting.hpp"
#include "neighbors/plan.hpp"

namespace riada {
namespace {

class Sorted {
 public:
  explicit Sorted(Machine& machine) : machine_(machine) {}

  SpotSort sort(const Chart& chart, const Points& points, int coarsening) {
    SpotSort job{chart, points, coarsening};
    job.spots = spots_.room_for(points.count + spot_padding);
    job.ids = ids_.room_for(points.count);
    job.starts = starts_.room_for(job.bins());
    machine_.clear(job.spots + points.count, spot_padding * sizeof(Spot));
    machine_.sort(job);
    return job;
  }

  [[nodiscard]] const std::uint32_t* ids() const { return ids_.data(); }

 private:
  Machine& machine_;
  Buffer<Spot> spots_{machine_};
  Buffer<std::uint32_t> ids_{machine_};
  Buffer<std::uint32_t> starts_{machine_, table_growth};
};

double collision_share(const NeighborView& view) {
  return riada::collision_share(view.size(), view.chart.bins(), [&](std::uint32_t rank) {
    const Ticks ticks = view.chart.ticks_of(view.spots[rank]);
    const std::int32_t cloud = view.points.cloud_of(view.point_at(rank));
    return std::pair(view.chart.first_bin_of(cloud) + view.chart.grid.bin_of(ticks),
                     std::pair(Grid::patch_of(ticks), cloud));
  });
}

double count_candidates(const NeighborView& view) {
  double candidates = 0;
  for (std::size_t rank = 0; rank < view.size(); ++rank) {
    view.for_each_run(view.spots[rank], view.points.cloud_of(view.point_at(rank)),
                      [&](std::uint32_t begin, std::uint32_t end) { candidates += end - begin; });
  }
  return candidates;
}

}  // namespace

std::unique_ptr<Machine> make_machine(const NeighborOptions& options) {
  if (options.backend == Backend::cpu) return make_cpu_machine(options);
  if constexpr (RIADA_WITH_CUDA != 0) {
    if (options.backend == Backend::cuda) return make_cuda_machine(options.stream);
  }
  throw InputError(options.backend == Backend::cuda
                       ? "Riada was built without CUDA; search points that are on the CPU"
                       : "a search runs where its points are; name the back end cpu or cuda");
}

struct NeighborIndex::State {
  explicit State(NeighborOptions given) : options(std::move(given)) {}

  NeighborOptions options;
  std::unique_ptr<Machine> machine = make_machine(options);
  PointBuffer kept{*machine};
  Sorted points{*machine};
  Sorted askers{*machine};
  Buffer<std::uint32_t> counts{*machine};
  NeighborView view;
  std::optional<Description> prepared;

  Search search_for(const Queries& queries) {
    prepared.reset();
    if (!queries) return {view, points.ids(), view.points, view.spots};
    if (queries->dimensions != view.points.dimensions) {
      throw InputError(
          fmt::format("the queries have {} coordinates and the points {}; give both "
                      "the same number",
                      queries->dimensions, view.points.dimensions));
    }
    if (queries->count > 0 && view.size() > 0 &&
        (queries->batch == nullptr) != (view.points.batch == nullptr))
      throw InputError("give a batch index for both the points and the queries, or for neither");
    checked_extent(*machine, *queries, options.radius, "query");
    // Their order is only for speed, so a few queries get a few bins.
    const std::size_t spare = view.chart.bins() / (16 * queries->count + 1);
    const int coarsening = std::min(static_cast<int>(std::bit_width(spare)), 31);
    return {view, points.ids(), *queries, askers.sort(view.chart, *queries, coarsening).spots};
  }
};

NeighborIndex::NeighborIndex(const Points& points, const NeighborOptions& options) {
  require_sound(options);
  state_ = std::make_unique<State>(options);
  update(points);
}

NeighborIndex::NeighborIndex(NeighborIndex&&) noexcept = default;
NeighborIndex& NeighborIndex::operator=(NeighborIndex&&) noexcept = default;
NeighborIndex::~NeighborIndex() = default;

void NeighborIndex::update(const Points& points) {
  State& state = *state_;
  const Extent extent = checked_extent(*state.machine, points, state.options.radius, "point");
  const Chart chart = plan_chart(points, extent, state.options);
  if (state.options.index == IndexKind::grid &&
      2 * sizeof(std::uint32_t) * chart.bins() > state.machine->most_bytes()) {
    throw InputError(
        fmt::format("a direct grid of {} bins does not fit in memory; use the hash", chart.bins()));
  }
  state.prepared.reset();
  state.view = {.chart = {.clouds = 0}};  // Empty, should the memory run out.
  const SpotSort sorted = state.points.sort(chart, state.kept.copy_of(points), 0);
  state.view = {chart, sorted.points, sorted.spots, sorted.starts};
}

NeighborLists NeighborIndex::lists(const Queries& queries) {
  Machine& machine = *state_->machine;
  const std::size_t size = queries.value_or(state_->view.points).count + 1;
  Buffer<std::int64_t> offsets(machine, 1);
  Buffer<std::int32_t> indices(machine, 1);
  const std::int64_t total = prepare(offsets.room_for(size), queries, 2 * sizeof(std::int32_t));
  fill({indices.room_for(total)});
  state_->prepared.reset();
  return {to_host(machine, offsets.data(), size), to_host(machine, indices.data(), total)};
}

void NeighborIndex::count(std::int32_t* counts, const Queries& queries) {
  state_->machine->require_own(counts, "the counts");
  state_->machine->count(state_->search_for(queries), reinterpret_cast<std::uint32_t*>(counts),
                         std::numeric_limits<std::int64_t>::max(), false);
}

std::int64_t NeighborIndex::prepare(std::int64_t* offsets, const Queries& queries,
                                    std::size_t entry_bytes) {
  Machine& machine = *state_->machine;
  entry_bytes = std::max(entry_bytes, sizeof(std::int32_t));
  machine.require_own(offsets, "the offsets");
  const Search search = state_->search_for(queries);
  const std::size_t size = search.queries.count;
  // Asking the system for its memory takes as long as a small search.
  const std::size_t all_pairs = size * search.index.size();
  const std::size_t most_bytes =
      all_pairs <= 1 << 22 ? all_pairs * entry_bytes : machine.most_bytes();
  const auto most = static_cast<std::int64_t>(most_bytes / entry_bytes);
  std::uint32_t* const counts = state_->counts.room_for(size + 1);
  machine.clear(counts + size, sizeof(std::uint32_t));
  machine.count(search, counts, most, true);
  machine.sum(counts, offsets, size + 1);
  const std::int64_t total = to_host(machine, offsets + size, 1)[0];
  if (total > most) {
    throw InputError(fmt::format(
        "the lists would hold {:.3g} neighbours or more, too many for the {:.3g} GB of memory; "
        "reduce the radius, or search for fewer queries at a time",
        static_cast<double>(total), static_cast<double>(most_bytes) / 1e9));
  }
  state_->prepared = {search, offsets, {}};
  return total;
}

void NeighborIndex::fill(const NeighborEntries& entries) {
  if (!state_->prepared) throw InputError("no lists are prepared; call prepare just before fill");
  Machine& machine = *state_->machine;
  Description job = *state_->prepared;
  job.entries = entries;
  machine.require_own(entries.indices, "the indices");
  machine.fill(job.search, job.offsets, entries.indices);
  if (entries.pairs != nullptr || Description::wanted(entries.distances) ||
      Description::wanted(entries.separations))
    machine.describe(job);
}

NeighborView NeighborIndex::view() const { return state_->view; }

NeighborStatistics NeighborIndex::statistics() {
  Machine& machine = *state_->machine;
  NeighborView view = state_->view;
  NeighborStatistics result{view.chart.grid.hashed() ? IndexKind::hash : IndexKind::grid,
                            machine.held_bytes};
  if (view.size() == 0) return result;
  count(reinterpret_cast<std::int32_t*>(state_->counts.room_for(view.size() + 1)));
  const auto counts = to_host(machine, state_->counts.data(), view.size());
  const auto spots = to_host(machine, view.spots, view.size());
  const auto starts = to_host(machine, view.starts, view.chart.bins() + 1);
  const auto batch =
      to_host(machine, view.points.batch, view.points.batch != nullptr ? view.size() : 0);
  view.spots = spots.data();
  view.starts = starts.data();
  view.points.batch = batch.empty() ? nullptr : batch.data();

  const auto points = static_cast<double>(view.size());
  const double neighbors = std::accumulate(counts.begin(), counts.end(), 0.0);
  result.neighbors_per_point = neighbors / points;
  result.candidates_per_neighbor = count_candidates(view) / (neighbors + points);
  result.collision_share = collision_share(view);
  return result;
}

void NeighborIndex::use_stream(CUstream_st* stream) { state_->machine->use_stream(stream); }

}  // namespace riada
