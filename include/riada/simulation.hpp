#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <future>
#include <memory>
#include <string>
#include <vector>

#include "riada/options.hpp"
#include "riada/scene.hpp"

namespace riada {

class Team;
struct Teamwork;

struct RunOptions {
  Backend backend = Backend::automatic;
  int threads = 0;       ///< For the CPU. 0 takes every core.
  Team* team = nullptr;  ///< Only the `riada` command has one, under mpirun.
};

/// What a scene amounts to, known before anything is simulated.
struct Survey {
  Device device;
  std::size_t fluid_particles = 0;
  std::size_t most_particles = 0;  ///< Expected, with those that will be emitted.
  std::size_t memory_bytes = 0;    ///< Expected, on the device.
  double radius = 0;               ///< Of interaction, m.
  double sound_speed = 0;          ///< m/s
  double reference_speed = 0;      ///< The fastest flow expected, m/s.
  double time_step = 0;            ///< At rest, s.
  IndexKind index = IndexKind::grid;
  std::size_t index_bytes = 0;
  double collision_share = 0;  ///< Of the hash's occupied bins, those that hold several cells.
  Box bounds;                  ///< Around the fluid at the start and the solids.
  std::vector<std::string> warnings;
};

/// Checks a scene as a Simulation would and allocates nothing on the device. Throws InputError.
Survey survey(const Scene& scene, const RunOptions& options = {});

/// Where a solid is, and how it moves.
struct Pose {
  Vector drawn_center{};  ///< Where its centre was at the start.
  Vector center{};
  std::array<double, 4> rotation{1, 0, 0, 0};  ///< Since the start: a quaternion w, x, y, z.
  Vector velocity{};                           ///< m/s
  Vector angular_velocity{};                   ///< Degrees a second.

  /// The present place of a point of the solid as it was drawn.
  [[nodiscard]] Vector carry(const Vector& drawn) const;

  /// The rotation as degrees about x, then y, then z.
  [[nodiscard]] Vector angles() const;
};

/// What can be changed while a simulation runs.
struct Parameters {
  Vector gravity{};        ///< m/s², without its variation.
  Material material;       ///< The scene's first. The densities of any others change in proportion.
  double sound_speed = 0;  ///< m/s
  double time_step = 0;    ///< s. 0 lets it adapt.
};

/// The fluid at one moment, in the scene's coordinates and in no particular order.
struct Frame {
  double time = 0;
  std::vector<std::uint64_t> ids;
  std::vector<Vector> positions;
  std::vector<std::array<float, 3>> velocities;
  std::vector<float> densities;
  std::vector<float> pressures;
  std::vector<Pose> poses;              ///< Of the scene's solids, in its order.
  std::vector<std::uint8_t> materials;  ///< See Scene::material_at. Empty if there is only one.
};

/// The state's bookkeeping. It takes a copy of the particles, so it is not for every step.
struct Census {
  std::size_t fluid_particles = 0;  ///< Those at the start, plus emitted, minus removed.
  std::size_t particles_emitted = 0;
  std::size_t particles_removed = 0;  ///< By sinks and outlets.
  std::size_t particles_lost = 0;     ///< Passed a wall.
  std::size_t particles_outside = 0;  ///< Outside the domain, and still simulated.
  std::size_t peak_memory_bytes = 0;  ///< On the device.
  std::uint64_t state_hash = 0;       ///< Equal on every run of one back end.
};

/// How the pressure solves of `dfsph` have fared since the start. Zero for the other methods.
struct Convergence {
  std::uint64_t density_iterations = 0;
  std::uint64_t divergence_iterations = 0;
  std::uint64_t unconverged_solves = 0;  ///< Those that ended above the tolerance.
  double worst_error = 0;                ///< The greatest mean error that one of those left.
};

/// Seconds spent in one pass or in the sort, over some steps.
struct PassTime {
  std::string name;
  double seconds = 0;
};

/// One run of a scene. Simulations share nothing, so several can run on as many threads.
class Simulation {
 public:
  /// Throws InputError, before it allocates, if the scene is unsound or does not fit.
  explicit Simulation(const Scene& scene, const RunOptions& options = {});
  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  ~Simulation();

  /// Steps until exactly `time`. About ten times a second it asks `go_on`, and stops at the end of
  /// a step when that returns false; a later call goes on as if it had not. Throws RunError, which
  /// names time, place and remedy, if the fluid diverges.
  void advance_to(double time, const std::function<bool()>& go_on = {});

  /// Takes `steps` steps one pass at a time, and gives the mean time of each pass in a step.
  std::vector<PassTime> profile(int steps);

  /// Copies the state aside and returns at once. The transfer and the conversion happen on the
  /// thread that calls `get`, while the simulation goes on.
  std::future<Frame> frame();

  /// The probes' present values, in the scene's order: `Probe::width` numbers for each.
  std::vector<double> read_probes();

  /// Of the scene's solids, in its order.
  std::vector<Pose> poses();

  /// From now on the solid of this name moves at these speeds, in m/s and degrees a second, on top
  /// of any variations. A free body only starts anew with them. Throws InputError.
  void steer(const std::string& solid, const Vector& velocity, const Vector& angular_velocity = {});

  [[nodiscard]] Parameters parameters() const;

  /// Holds from the next step on. Throws InputError, and then changes nothing.
  void change(const Parameters& parameters);

  /// Writes a checkpoint, whole or not at all. Throws RunError.
  void save(const std::filesystem::path& file);

  /// Goes on from a checkpoint of this scene, from any back end. Throws InputError, and then
  /// changes nothing, if the file is damaged or its scene differs in a way that matters.
  void restore(const std::filesystem::path& file);

  Census census();
  [[nodiscard]] Convergence convergence() const;
  [[nodiscard]] Teamwork teamwork() const;  ///< With RunOptions::team.
  [[nodiscard]] const Survey& survey() const;
  [[nodiscard]] double time() const;
  [[nodiscard]] std::uint64_t steps() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace riada
