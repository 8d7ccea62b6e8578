#pragma once

#include <future>
#include <map>
#include <memory>
#include <string>

#include "program/program.hpp"
#include "program/space.hpp"

namespace riada {

/// Particles on the host: `records[r][i]` is record r of particle i.
struct Particles {
  std::vector<std::vector<Record>> records;

  Particles() = default;
  Particles(int record_count, std::size_t size) : records(record_count) {
    for (auto& record : records) record.resize(size);
  }

  [[nodiscard]] std::size_t size() const { return records.empty() ? 0 : records[0].size(); }

  [[nodiscard]] float number(const FieldInfo& field, std::size_t i, int axis = 0) const {
    return records[field.record][i].number(field.word + axis);
  }
  void set_number(const FieldInfo& field, std::size_t i, int axis, double value) {
    records[field.record][i].set_number(field.word + axis, static_cast<float>(value));
  }
  [[nodiscard]] Vector position(const Space& space, std::size_t i) const {
    return space.decode(records[low_record][i], records[high_record][i]);
  }

  /// See FieldTable::id_record.
  [[nodiscard]] std::uint64_t id(std::size_t i, int id_record = 0) const {
    const std::uint64_t high = id_record != 0 ? records[id_record][i].words[0] : 0;
    return high << 32 | records[high_record][i].words[last_word];
  }
  void set_id(std::size_t i, int id_record, std::uint64_t id) {
    records[high_record][i].words[last_word] = static_cast<std::uint32_t>(id);
    if (id_record != 0) records[id_record][i].words[0] = static_cast<std::uint32_t>(id >> 32);
  }
};

/// The memory of the stage, as it begins.
struct StageData {
  std::vector<float> rows;
  std::vector<std::array<float, 4>> lookups{4};
  std::size_t sums = solver_slots;

  [[nodiscard]] std::size_t bytes() const { return lookups.size() * sizeof(Record); }
};

/// All that an executor is set up with.
struct Layout {
  int dimensions = 3;
  Space space;
  Grid grid;
  FieldTable fields;
  float support = 2;  ///< The radius in spacings. It sizes the lists, but never limits them.
  std::shared_ptr<const StageData> stage = std::make_shared<StageData>();
};

/// The first word of all globals. The executor keeps in it how many particles can be appended
/// before `reserve` is due; a Program yields to the host for that by ending its loop.
constexpr int room_word = 0;
constexpr std::size_t most_globals = 128;

/// The executor's own counters, in the memory of the particles.
struct Tally {
  std::uint32_t count = 0;
  std::uint32_t first_new = 0;     ///< Where the last append began.
  std::uint32_t first_new_id = 0;  ///< Of ids, these are the low words.
  std::uint32_t next_id = 0;
  std::uint32_t strays = 0;      ///< 1 once any particle has been one: see Space::is_stray.
  std::uint32_t overflowed = 0;  ///< 1 once an append has found too little room.

  RIADA_SHARED void append(float* globals, int word, std::uint32_t capacity) {
    const auto wanted = static_cast<std::uint32_t>(globals[word]);
    const std::uint32_t added = std::min(wanted, capacity - count);
    if (added < wanted) overflowed = 1;
    first_new = count;
    first_new_id = next_id;
    count += added;
    next_id += added;
    keep(count, globals, capacity);
  }

  RIADA_SHARED void keep(std::uint32_t kept, float* globals, std::uint32_t capacity) {
    count = kept;
    globals[room_word] = static_cast<float>(capacity - count);
  }
};

class Workbench;

/// Runs Programs on one back end. It knows the index and the traversals, and no formula.
class Executor {
 public:
  using Times = std::map<std::string, double>;

  Executor() = default;
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  virtual ~Executor() = default;

  /// Replaces the particles, whose ids must be below their count or `next_id`. A sort must follow.
  virtual void write_particles(Particles particles, std::uint32_t next_id = 0) = 0;

  /// Makes room for `capacity` particles in all, on a grid of the same cells. A sort must follow.
  virtual void reserve(std::size_t capacity, const Grid& grid) = 0;

  [[nodiscard]] virtual Tally tally() const = 0;

  /// All 64 bits, where an executor has them. One that has not keeps the id of `write_particles`.
  [[nodiscard]] virtual std::uint64_t next_id() const { return tally().next_id; }
  virtual void write_next_id(std::uint64_t /*id*/) {}

  /// Copies the particles aside. The thread that calls `get` brings them to the host.
  virtual std::future<Particles> read_particles() = 0;

  /// Gauges are points that `sample` steps run for. They have the records of a particle.
  virtual void write_gauges(const Particles& gauges) = 0;
  virtual Particles read_gauges() = 0;

  /// Writes from word `first` on.
  virtual void write_globals(std::span<const float> words, int first) = 0;
  virtual std::array<float, most_globals> read_globals() = 0;

  /// The stage's rows, all of them.
  virtual void write_rows(const std::vector<float>& rows) = 0;
  virtual std::vector<float> read_rows() = 0;

  virtual void run(const Program& program) { interpret(program.steps(), nullptr); }

  /// Runs step by step, and adds the seconds of each to `times`.
  void profile(const Program& program, Times& times) { interpret(program.steps(), &times); }

  [[nodiscard]] virtual std::size_t peak_bytes() const = 0;

  /// None if it cannot be one rank of several.
  virtual Workbench* workbench() { return nullptr; }

 protected:
  /// Does one step that has no body, and waits for it.
  virtual void perform(const Program::Step& step) = 0;

 private:
  void interpret(const std::vector<Program::Step>& steps, Times* times);
};

}  // namespace riada
