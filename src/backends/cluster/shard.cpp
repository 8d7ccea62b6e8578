#include "backends/cluster/shard.hpp"

#include <numeric>

#include "neighbors/plan.hpp"
#include "riada/error.hpp"

namespace riada {
namespace {

constexpr std::int64_t samples_per_rank = 8192;
constexpr std::int64_t most_samples = 1 << 20;
constexpr double most_places = 2e9;
constexpr double hash_bins_per_member = 8;  // With room for ghosts, and for blocks that are cut.

}  // namespace

Shard::Shard(Executor& local, Team& team, Layout layout)
    : local_(local), bench_(*local.workbench()), team_(team), layout_(std::move(layout)) {}

void Shard::reset(Partition partition) {
  partition_ = std::move(partition);
  capacity_ = size_ = local_.tally().count;
  ghosts_ = {};
  bench_.each(size_, {Assign{roles_.room_for(size_), Role::interior}});
  list_members();
  unrecorded_ = false;
  count_members();
  if (!partition_.cuts.empty()) survey_territory();
}

void Shard::expect(std::uint32_t more) {
  const std::uint32_t count = local_.tally().count;
  extend(more, Role::interior);
  bench_.recount(count);
}

void Shard::sort(bool moves, std::uint64_t state) {
  if (moves && record_.steps == 0) {
    courier_.forget_traffic();
    record_.collectives = 0;
  }
  if (!counted_) count_members();
  const bool first = partition_.cuts.empty();
  const bool cuts = first || (moves && partition_.is_stale(total_, most_));
  if (cuts) cut_anew();
  migrate(moves, state);
  if (first) courier_.release();
  fetch_ghosts();
  counted_ = false;
  unrecorded_ = moves;
  if (cuts) {
    count_members();
    partition_.most = most_;
  }

  const std::uint32_t count = local_.tally().count;
  bench_.sort({roles_.data(), sorted_roles_.room_for(count), places_.room_for(count)});
  std::swap(roles_, sorted_roles_);
  bench_.each(shown_.size(), {Pick{outgoing_.data(), places_.data(), outgoing_.data(), 0}});
  ghosts_.slots = {places_.data() + ghosts_.slots.tail, ghosts_.size()};
  list_members();

  if (!moves) return;
  ++partition_.moves;
  ++record_.steps;
  record_.ghosts += ghosts_.size();
  record_.balancings += cuts ? 1 : 0;
}

std::vector<std::uint64_t> Shard::count_members(std::vector<std::uint64_t> beside) {
  const std::size_t others = beside.size();
  beside.resize(others + team_.ranks());
  beside[others + team_.rank()] = size_;
  team_.add(beside);
  ++record_.collectives;
  const std::span sizes = std::span(beside).subspan(others);
  total_ = static_cast<std::int64_t>(std::reduce(sizes.begin(), sizes.end()));
  most_ = static_cast<std::int64_t>(std::ranges::max(sizes));
  counted_ = true;
  if (std::exchange(unrecorded_, false)) {
    record_.total += static_cast<double>(total_);
    record_.most += static_cast<double>(most_);
    record_.worst_imbalance =
        std::max(record_.worst_imbalance, partition_.imbalance(total_, most_));
  }
  beside.resize(others);
  return beside;
}

/// Every rank gets the same samples, and so makes the same cuts.
void Shard::cut_anew() {
  const std::int64_t wanted = std::min(samples_per_rank * team_.ranks(), most_samples);
  const auto stride = static_cast<std::uint32_t>(total_ / wanted + 1);
  const std::uint32_t count = size_ / stride;
  Buffer<WorldTicks> samples(bench_);
  bench_.each(count, {Sample{whereabouts(), members_.data(), stride, samples.room_for(count)}});
  partition_ = {bisect(team_.join(samples.read(count)), team_.ranks()), total_};
  survey_territory();
}

void Shard::survey_territory() {
  const Territory own = Territory::of(team_.rank(), partition_.cuts, layout_.space);
  interior_ = own.widened(-reach_in_ticks - 1);
  peers_.clear();
  std::vector<Territory> reaches;
  for (int other = 0; other < team_.ranks(); ++other) {
    const Territory reach =
        Territory::of(other, partition_.cuts, layout_.space).widened(reach_in_ticks);
    if (other == team_.rank() || !reach.meets(own)) continue;
    peers_.push_back(other);
    reaches.push_back(reach);
  }
  reaches_.write(reaches);
  cuts_.write(partition_.cuts);

  grid_ = layout_.grid;
  if (grid_.hashed()) {
    const double share = static_cast<double>(partition_.total) / team_.ranks();
    const double bins = std::clamp(hash_bins_per_member * share, 1e5, most_bins);
    grid_.slots = static_cast<std::uint32_t>(bins / bins_per_block);
  } else {
    grid_ = own.widened(reach_in_ticks).crop(grid_);
  }
  bench_.reindex(grid_);
}

/// Those that arrive take the places of those that leave, so new cuts need little more memory.
void Shard::migrate(bool moves, std::uint64_t state) {
  const std::uint32_t count = local_.tally().count;
  cast({}, count, moves);
  const ToOwners router{whereabouts(), cuts_.data(), team_.ranks()};
  Consignment leaving{{}, group(router, team_.ranks() + 1, outgoing_)};
  const std::uint32_t vacant = leaving.size();
  leaving.slots = {outgoing_.data(), vacant, count};
  leaving.counts.pop_back();

  const Consignment arriving{leaving.slots, announce(leaving.counts, state)};
  extend(arriving.size() - std::min(arriving.size(), vacant), Role::leaving);
  courier_.begin(layout_.fields.kept_words(), leaving, arriving);
  courier_.end(arriving);
  cast(arriving.slots, arriving.size(), false);
  size_ = count - ghosts_.size() - vacant + arriving.size();
}

/// Any rank may get particles, as after new cuts. Gives how many come from each.
std::vector<std::uint32_t> Shard::announce(std::vector<std::uint32_t> counts, std::uint64_t state) {
  std::vector<std::uint64_t> notes;
  for (const std::uint32_t count : counts) notes.insert(notes.end(), {count, state});
  team_.trade(notes);
  ++record_.collectives;
  for (std::size_t other = 0; other < counts.size(); ++other) {
    counts[other] = static_cast<std::uint32_t>(notes[2 * other]);
    if (notes[2 * other + 1] == state) continue;
    throw RunError(
        "the ranks do not compute alike; give them all the same scene, the same build of riada and "
        "the same kind of device");
  }
  return counts;
}

/// Only peers have ghosts for each other, so a rank waits for no others.
void Shard::fetch_ghosts() {
  const auto peers = static_cast<std::uint32_t>(peers_.size());
  const std::vector<std::uint32_t> sizes =
      group(ToPeers{whereabouts(), reaches_.data(), peers}, peers, outgoing_);
  shown_.counts.assign(team_.ranks(), 0);
  for (std::uint32_t peer = 0; peer < peers; ++peer) shown_.counts[peers_[peer]] = sizes[peer];
  shown_.slots = {outgoing_.data(), shown_.size()};

  ghosts_ = {{.tail = local_.tally().count}, std::vector<std::uint32_t>(team_.ranks())};
  courier_.swap_counts(peers_, shown_, ghosts_);
  extend(ghosts_.size(), Role::ghost);
  begin_refresh(layout_.fields.ghost_words());
  end_refresh();
}

void Shard::list_members() { interior_size_ = group(ByRole{roles_.data()}, 2, members_).front(); }

template <class Router>
std::vector<std::uint32_t> Shard::group(const Router& router, std::uint32_t groups,
                                        Buffer<std::uint32_t>& list) {
  const std::uint32_t count = local_.tally().count;
  const std::uint32_t tile_size = std::max(bench_.on_gpu() ? 32U : 2048U, 4 * groups);
  const std::uint32_t tiles = count / tile_size + 1;
  const std::size_t entries = std::size_t{groups} * tiles + 1;
  std::uint32_t* const counts = counts_.room_for(entries);
  std::uint32_t* const starts = starts_.room_for(entries);
  bench_.each(tiles, {Group<Router>{router, count, tile_size, tiles, groups, counts, nullptr}});
  bench_.sum_counts(counts, starts, entries);
  bench_.each(groups + 1, {Pick{counts, starts, nullptr, tiles}});
  const std::vector<std::uint32_t> firsts = counts_.read(groups + 1);

  std::uint32_t* const places = list.room_for(firsts.back());
  if (firsts.back() > 0)
    bench_.each(tiles, {Group<Router>{router, count, tile_size, tiles, groups, starts, places}});
  std::vector<std::uint32_t> sizes(groups);
  for (std::uint32_t k = 0; k < groups; ++k) sizes[k] = firsts[k + 1] - firsts[k];
  return sizes;
}

void Shard::cast(const Slots& slots, std::uint32_t count, bool moves) {
  const Record* const displacements = moves ? bench_.columns()[displacement_record] : nullptr;
  bench_.each(count, {Cast{whereabouts(), slots, displacements, interior_, cuts_.data(),
                           team_.ranks(), team_.rank()}});
}

void Shard::extend(std::uint32_t more, Role role) {
  const std::uint32_t count = local_.tally().count;
  const std::size_t needed = std::size_t{count} + more;
  if (static_cast<double>(needed) > most_places)
    throw RunError("a rank has more than the limit of 2e9 particles; add ranks");
  if (needed > capacity_) local_.reserve(capacity_ = needed + needed / 8, grid_);
  bench_.each(more, {Assign{roles_.room_for(needed, count) + count, role}});
  bench_.recount(count + more);
}

Whereabouts Shard::whereabouts() const {
  const Columns columns = bench_.columns();
  return {columns[low_record], columns[high_record], roles_.data(), layout_.space};
}

std::size_t Shard::bytes() const {
  return courier_.bytes() + roles_.bytes() + sorted_roles_.bytes() + places_.bytes() +
         members_.bytes() + outgoing_.bytes() + counts_.bytes() + starts_.bytes();
}

Teamwork Shard::teamwork() const {
  const auto most_per_step = [&](auto amount) {
    return team_.maximum(static_cast<double>(amount) / std::max(record_.steps, 1.0));
  };
  return {
      .ranks = team_.ranks(),
      .staged = courier_.stages(),
      .balancings = record_.balancings,
      .mean_imbalance = record_.total > 0 ? record_.most * team_.ranks() / record_.total - 1 : 0,
      .worst_imbalance = record_.worst_imbalance,
      .ghosts = most_per_step(record_.ghosts),
      .bytes_per_step = most_per_step(courier_.traffic().bytes),
      .messages_per_step = most_per_step(courier_.traffic().messages),
      .collectives_per_step = most_per_step(record_.collectives)};
}

}  // namespace riada
