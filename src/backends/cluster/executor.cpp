#include "backends/cluster/executor.hpp"

#include <sys/resource.h>

namespace riada {
namespace {

using Kind = Program::Step::Kind;

constexpr float ample_room = 1 << 24;

}  // namespace

RankExecutor::RankExecutor(std::unique_ptr<Executor> local, Team& team, const Layout& layout)
    : local_(std::move(local)),
      bench_(*local_->workbench()),
      team_(team),
      layout_(layout),
      shard_(*local_, team, layout) {
  own_sums_.write(std::vector<Sum>(layout.stage->sums));
}

void RankExecutor::write_particles(Particles particles, std::uint32_t next_id) {
  const std::uint64_t total = team_.sum(particles.size());
  local_->write_particles(std::move(particles));
  local_->write_next_id(std::max<std::uint64_t>(total, next_id));
  shard_.reset({});
}

Tally RankExecutor::tally() const {
  Tally tally = local_->tally();
  tally.count = shard_.size();
  return tally;
}

std::future<Particles> RankExecutor::read_particles() {
  const auto members_of = [roles = shard_.roles()](std::future<Particles> copy) {
    Particles particles = copy.get();
    for (std::vector<Record>& column : particles.records) {
      std::size_t size = 0;
      for (std::size_t i = 0; i < roles.size(); ++i) {
        if (roles[i] != Role::ghost) column[size++] = column[i];
      }
      column.resize(size);
    }
    return particles;
  };
  return std::async(std::launch::deferred, members_of, local_->read_particles());
}

void RankExecutor::write_gauges(const Particles& gauges) {
  gauges_.resize(gauges.size());
  for (std::size_t i = 0; i < gauges_.size(); ++i)
    gauges_[i] = layout_.space.ticks(gauges.records[low_record][i], gauges.records[high_record][i]);
  local_->write_gauges(gauges);
}

/// Only the rank in whose territory a gauge lies has all its neighbours. The others add zeros.
Particles RankExecutor::read_gauges() {
  using Halves = std::array<std::uint64_t, 2>;
  Particles gauges = local_->read_gauges();
  std::vector<std::uint64_t> words;
  for (const std::vector<Record>& column : gauges.records) {
    for (std::size_t i = 0; i < gauges_.size(); ++i) {
      const Halves halves = shard_.owns(gauges_[i]) ? std::bit_cast<Halves>(column[i]) : Halves{};
      words.insert(words.end(), halves.begin(), halves.end());
    }
  }
  team_.add(words);
  auto next = words.begin();
  for (std::vector<Record>& column : gauges.records) {
    for (Record& record : column) record = std::bit_cast<Record>(Halves{*next++, *next++});
  }
  return gauges;
}

void RankExecutor::write_globals(std::span<const float> words, int first) {
  if (!raised_words_.empty()) reduce();
  local_->write_globals(words, first);
}

std::array<float, most_globals> RankExecutor::read_globals() {
  if (!raised_words_.empty()) reduce();
  return local_->read_globals();
}

std::size_t RankExecutor::peak_bytes() const { return local_->peak_bytes() + shard_.bytes(); }

Teamwork RankExecutor::teamwork() const {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::array<std::uint64_t, 2> peaks{peak_bytes(), usage.ru_maxrss * std::uint64_t{1024}};
  team_.raise(peaks);
  Teamwork teamwork = shard_.teamwork();
  teamwork.peak_memory_bytes = peaks[0];
  teamwork.peak_resident_bytes = peaks[1];
  return teamwork;
}

void RankExecutor::perform(const Program::Step& step) {
  if (step.kind == Kind::sort || step.kind == Kind::move_and_sort) {
    bench_.wait();
    shard_.sort(step.kind == Kind::move_and_sort, state_);
    local_->write_globals({&ample_room, 1}, room_word);
    stale_ = ~layout_.fields.ghost_words();
  } else if (step.kind == Kind::append) {
    append(step);
  } else if (step.kind == Kind::sample) {
    if (begin_refresh(step.pass)) shard_.end_refresh();
    bench_.launch(step, {});
  } else if (step.pass.scalar || step.kind == Kind::items) {
    run_shared(step);
  } else {
    run_on_members(step);
  }
}

/// Every rank runs a scalar or an item pass in full, so what that adds to the sums stays there.
void RankExecutor::run_shared(const Program::Step& step) {
  if (unreduced_) reduce();
  bench_.launch(step, {});
  if (!step.pass.scalar) return;
  bench_.wait();
  const std::array<float, most_globals> globals = local_->read_globals();
  const auto bytes = std::as_bytes(std::span(globals).subspan(room_word + 1));
  state_ =
      std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

void RankExecutor::run_on_members(const Program::Step& step) {
  Portion portion{.members = shard_.members(), .sums = own_sums_.data()};
  const auto run_to = [&](std::uint32_t end) {
    portion.first = std::exchange(portion.end, end);
    if (portion.first < portion.end) bench_.launch(step, portion);
  };
  if (begin_refresh(step.pass)) {
    // Many a network moves messages only while MPI is called, and a CPU has no time for it else.
    const std::uint32_t slices = bench_.on_gpu() ? 1 : 4;
    for (std::uint32_t slice = 1; slice <= slices; ++slice) {
      team_.nudge();
      run_to(shard_.interior_size() / Workbench::granule * slice / slices * Workbench::granule);
    }
    shard_.end_refresh();
  }
  run_to(shard_.size());
  note_results(step.pass);
}

/// Rank 0 makes the new particles, and the next sort takes them to their ranks.
void RankExecutor::append(const Program::Step& step) {
  bench_.wait();
  const auto due = static_cast<std::uint32_t>(local_->read_globals()[step.word]);
  if (team_.leads()) {
    shard_.expect(due);
    bench_.launch(step, {.sums = own_sums_.data()});
    bench_.wait();
  } else {
    local_->write_next_id(local_->next_id() + due);
  }
  local_->write_globals({&ample_room, 1}, room_word);
  note_results(step.pass);
}

bool RankExecutor::begin_refresh(const PassInfo& pass) {
  const Words wanted = stale_ & pass.neighbor_words;
  if (wanted == 0) return false;
  stale_ &= ~wanted;
  shard_.begin_refresh(wanted);
  return true;
}

void RankExecutor::note_results(const PassInfo& pass) {
  stale_ |= pass.written_words;
  unreduced_ = true;
  for (const FieldInfo& field : pass.writes) {
    if (field.kind == FieldInfo::Kind::maximum) raised_words_.push_back(field.word);
  }
}

/// One call does it all. After the sums, each maximum has a place for the bits of every rank.
void RankExecutor::reduce() {
  bench_.wait();
  const std::array<float, most_globals> globals = local_->read_globals();
  const std::vector<Sum> own = own_sums_.read(layout_.stage->sums);
  std::vector<std::uint64_t> numbers(own.begin(), own.end());
  for (const int word : raised_words_) {
    numbers.resize(numbers.size() + team_.ranks());
    numbers.end()[team_.rank() - team_.ranks()] = std::bit_cast<std::uint32_t>(globals[word]);
  }
  numbers = shard_.count_members(std::move(numbers));

  auto next = numbers.begin() + std::ssize(own);
  const std::vector<Sum> totals(numbers.begin(), next);
  const std::vector<Sum> zeros(own.size());
  if (own != zeros || totals != zeros)
    bench_.each(own.size(), {Absorb{bench_.sums(), own_sums_.write(totals)}});
  for (const int word : std::exchange(raised_words_, {})) {
    const auto bits = static_cast<std::uint32_t>(*std::max_element(next, next + team_.ranks()));
    local_->write_globals(std::array{std::bit_cast<float>(bits)}, word);
    next += team_.ranks();
  }
  unreduced_ = false;
}

}  // namespace riada
