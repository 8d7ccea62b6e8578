#pragma once

#include "backends/cluster/shard.hpp"

namespace riada {

/// One rank's part in a Program that all ranks run. Particles are this rank's own. The globals, the
/// stage and the gauges are the same on all ranks, and all must make the same calls.
///
/// It knows of a pass only what that declares. Words that a pass writes are stale on the ghosts
/// until a pass reads them from neighbours, and then they are sent while the interior is worked on.
class RankExecutor final : public Executor {
 public:
  /// `local` must have a workbench. The layout is that of the whole scene.
  RankExecutor(std::unique_ptr<Executor> local, Team& team, const Layout& layout);

  /// Any particles: the sort that follows takes them to their ranks.
  void write_particles(Particles particles, std::uint32_t next_id) override;
  void write_next_id(std::uint64_t id) override { local_->write_next_id(id); }
  [[nodiscard]] std::uint64_t next_id() const override { return local_->next_id(); }

  /// It makes room by itself, so no Program has to yield for that.
  void reserve(std::size_t /*capacity*/, const Grid& /*grid*/) override {}

  [[nodiscard]] Tally tally() const override;
  std::future<Particles> read_particles() override;
  void write_gauges(const Particles& gauges) override;
  Particles read_gauges() override;
  void write_globals(std::span<const float> words, int first) override;
  std::array<float, most_globals> read_globals() override;
  void write_rows(const std::vector<float>& rows) override { local_->write_rows(rows); }
  std::vector<float> read_rows() override { return local_->read_rows(); }
  [[nodiscard]] std::size_t peak_bytes() const override;

  [[nodiscard]] const Partition& partition() const { return shard_.partition(); }

  /// After `write_particles`, in place of new cuts.
  void adopt(Partition partition) { shard_.reset(std::move(partition)); }

  [[nodiscard]] Teamwork teamwork() const;

 private:
  void perform(const Program::Step& step) override;
  void run_shared(const Program::Step& step);
  void run_on_members(const Program::Step& step);
  void append(const Program::Step& step);
  bool begin_refresh(const PassInfo& pass);
  void note_results(const PassInfo& pass);
  void reduce();

  std::unique_ptr<Executor> local_;
  Workbench& bench_;
  Team& team_;
  Layout layout_;
  Shard shard_;
  Words stale_ = 0;
  std::vector<WorldTicks> gauges_;
  std::uint64_t state_ = 0;  ///< A hash of the globals, as the last scalar pass left them.

  // What the passes over particles have added and raised on this rank alone.
  bool unreduced_ = false;
  Buffer<Sum> own_sums_{bench_};
  std::vector<int> raised_words_;
};

}  // namespace riada
