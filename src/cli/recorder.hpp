#pragma once

#include <deque>
#include <future>
#include <optional>
#include <vector>

#include "cli/history.hpp"
#include "io/solid_frames.hpp"
#include "program/stopwatch.hpp"

namespace riada {

/// Turns a simulation's stops into files. Frames are written on other threads, and an error there
/// is thrown by a later call. Each rank writes its own piece of a frame, and rank 0 all the rest.
class Recorder {
 public:
  /// The first four must outlive it. It adds to `history`.
  Recorder(Simulation& simulation, const Scene& scene, const OutputFolder& folder, Team& team,
           History history);

  /// The scene, and the solids that stand still.
  void write_scenery() const;

  /// Records the present state. It leaves out what was recorded at this very time already.
  void record(const Stop& stop);

  /// Whether the lists and the tables are old enough for a refresh.
  [[nodiscard]] bool stale() const;

  /// Brings the lists and the tables up to date, so that a run that is killed leaves them usable.
  void refresh();

  /// First puts all earlier output on the disk, and makes sure that the state is finite.
  void save_checkpoint();

  [[nodiscard]] bool writing() const { return !jobs_.empty(); }

  /// Waits for the oldest frame that is being written.
  void collect();

  void draw_preview() const;

  [[nodiscard]] std::size_t frames() const { return history_.frames.size(); }

 private:
  /// What became of one copy of the state.
  struct Products {
    std::size_t particles = 0;
    double time = 0;
    std::optional<std::size_t> frame;  ///< Its number.
    std::optional<Moment> moment;
  };

  void start_job(const Stop& stop);
  [[nodiscard]] Products process(const Frame& frame, const Stop& stop, std::size_t number) const;
  void write_lists() const;
  void list_pieces(std::size_t number, double time, const std::vector<std::size_t>& sizes) const;

  Simulation& simulation_;
  const Scene& scene_;
  const OutputFolder& folder_;
  Team& team_;
  SolidFrames solids_;
  History history_;
  std::size_t particles_;  // In the latest copy.
  std::deque<std::future<Products>> jobs_;
  std::optional<double> last_job_;  // Its time, s.
  Stopwatch since_refresh_;
  double refresh_period_;  // s
};

}  // namespace riada
