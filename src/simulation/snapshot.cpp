// An engine's state as the tensors of a checkpoint of format 1.

#include <fmt/format.h>

#include "backends/cluster/executor.hpp"
#include "riada/error.hpp"
#include "scene/limits.hpp"
#include "simulation/engine.hpp"
#include "simulation/solids.hpp"
#include "solvers/emitters.hpp"

namespace riada {
namespace {

// These are stored number by number, so a change to one needs a new format.
static_assert(sizeof(Mover<float>) == 44 * sizeof(float));
static_assert(sizeof(BarrierPose<float, 3>) == 30 * sizeof(float));

/// A file with a right checksum may still come from another program.
void require(bool sound, std::string_view name) {
  if (sound) return;
  throw InputError(
      fmt::format("the checkpoint's \"{}\" do not fit this scene; start the run anew", name));
}

template <class Number>
const std::vector<Number>& numbers_in(const Tensors& tensors, const std::string& name,
                                      std::optional<std::size_t> size) {
  const auto found = tensors.find(name);
  const auto* numbers =
      found == tensors.end() ? nullptr : std::get_if<std::vector<Number>>(&found->second.numbers);
  require(numbers != nullptr && numbers->size() == size.value_or(numbers->size()), name);
  require(std::ranges::all_of(*numbers, [](Number number) { return std::isfinite(number); }), name);
  return *numbers;
}

/// The same for numbers that are not negative, and at most `most`.
template <class Number>
const std::vector<Number>& amounts_in(const Tensors& tensors, const std::string& name,
                                      std::optional<std::size_t> size, double most = 0x1p62) {
  const std::vector<Number>& numbers = numbers_in<Number>(tensors, name, size);
  require(std::ranges::all_of(numbers,
                              [most](Number number) {
                                return Range{0, most}.holds(static_cast<double>(number));
                              }),
          name);
  return numbers;
}

const Directory<float>& directory_in(const std::vector<float>& rows) {
  return *reinterpret_cast<const Directory<float>*>(rows.data());
}

/// The stretches of the stage's rows that change, under the names of their tensors.
template <int D>
std::map<std::string, std::vector<std::span<float>>> changing(std::vector<float>& rows) {
  using Shelves = Directory<float>;
  const auto& directory = directory_in(rows);
  std::map<std::string, std::vector<std::span<float>>> parts;
  for (int k = 0; k < static_cast<int>(directory.movers.count); ++k) {
    auto& barrier = row_in<Barrier<float, D>>(rows, &Shelves::barriers, k);
    parts["solid_motions"].push_back(numbers_of<float>(mover_in(rows, k)));
    parts["solid_frames"].push_back(
        numbers_of<float>(barrier).first(to_numbers<float>(pose_of(barrier)).size()));
  }
  for (int k = 0; k < static_cast<int>(directory.nozzles.count); ++k) {
    parts["emitter_travels"].emplace_back(&row_in<Nozzle<float>>(rows, &Shelves::nozzles, k).travel,
                                          1);
    parts["emitter_speeds"].emplace_back(&row_in<ZoneRow<float, D>>(rows, &Shelves::zones, k).speed,
                                         1);
  }
  return parts;
}

auto changing(std::vector<float>& rows, int dimensions) {
  return dimensions == 2 ? changing<2>(rows) : changing<3>(rows);
}

/// The globals that a run's past decides, under the names of their tensors.
auto changing(Common<float>& globals) {
  Settings<float>& settings = globals.settings;
  const auto one = [](float& number) { return std::span(&number, 1); };
  return std::map<std::string, std::span<float>>{
      {"last_step", one(globals.clock.last_dt)},
      {"pace", one(globals.clock.pace)},
      {"signal_time", numbers_of<float>(globals.timeline.time)},
      {"gravity", numbers_of<float>(settings.gravity)},
      {"gravity_variation", numbers_of<float>(globals.timeline.gravity)},
      {"density", one(settings.rest_density)},
      {"viscosity", one(settings.viscosity)},
      {"stiffness", one(settings.stiffness)},
      {"fixed_step", one(settings.time_step)},
      {"lightness", one(settings.lightness)}};
}

void require_sound(const Common<float>& globals) {
  const Settings<float>& settings = globals.settings;
  require(globals.clock.last_dt >= 0, "last_step");
  require(globals.clock.pace >= 0, "pace");
  require(limits::density.holds(settings.rest_density), "density");
  require(limits::viscosity.holds(settings.viscosity), "viscosity");
  require(settings.stiffness > 0, "stiffness");
  require(settings.time_step >= 0, "fixed_step");
  require(settings.lightness >= 0, "lightness");
}

Common<float> common_of(Executor& executor) {
  const auto words = executor.read_globals();
  return from_numbers<float, Common<float>>([&](std::size_t k) { return words[k]; });
}

/// They have 64 bits only once a run has used up those of 32.
template <class Id>
Tensor ids_of(const Particles& particles, const Setup& setup) {
  std::vector<Id> ids(particles.size());
  for (std::size_t i = 0; i < ids.size(); ++i)
    ids[i] = static_cast<Id>(particles.id(i, setup.layout.fields.id_record()));
  return {std::move(ids)};
}

template <class Id>
Particles particles_with_ids(const Tensors& tensors, const FieldTable& fields,
                             std::uint64_t next_id) {
  const auto& ids = amounts_in<Id>(tensors, "ids", std::nullopt, static_cast<double>(next_id) - 1);
  Particles particles(fields.records(), ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) particles.set_id(i, fields.id_record(), ids[i]);
  return particles;
}

Tensor tensor_of(const Partition& partition) {
  std::vector<std::int64_t> numbers{partition.total, partition.most, partition.moves};
  for (const auto& [axis, first] : partition.cuts)
    numbers.insert(numbers.end(), {axis, first[0], first[1], first[2]});
  return {std::move(numbers)};
}

/// An empty one, unless as many ranks wrote it.
Partition partition_in(const Tensors& tensors, int ranks) {
  if (!tensors.contains("partition")) return {};
  const auto& numbers = numbers_in<std::int64_t>(tensors, "partition", std::nullopt);
  if (std::ssize(numbers) != 3 + 4 * ranks) return {};
  Partition partition{{}, numbers[0], numbers[1], numbers[2]};
  for (auto cut = numbers.begin() + 3; cut != numbers.end(); cut += 4)
    partition.cuts.push_back({std::clamp<std::int64_t>(cut[0], 0, 2), {cut[1], cut[2], cut[3]}});
  return partition;
}

void store_particles(Tensors& tensors, const Particles& particles, const Setup& setup,
                     std::uint64_t next_id) {
  const Space& space = setup.layout.space;
  std::vector<std::int64_t> places(3 * particles.size());
  std::vector<float> velocities(places.size());
  for (std::size_t i = 0; i < particles.size(); ++i) {
    for (int a = 0; a < 3; ++a) {
      places[3 * i + a] =
          Space::units(particles.records[low_record][i], particles.records[high_record][i], a);
      velocities[3 * i + a] = particles.number(Velocity<float, 3>::info, i, a);
    }
  }
  tensors["ids"] =
      (next_id > UINT32_MAX ? ids_of<std::int64_t> : ids_of<std::uint32_t>)(particles, setup);
  tensors["places"] = {std::move(places), 3};
  tensors["velocities"] = {std::move(velocities), 3};
  tensors["origin"] = {std::vector(space.origin.begin(), space.origin.end())};
  tensors["unit"] = {std::vector(space.unit.begin(), space.unit.end())};
  for (const auto& [field, width, required] : setup.solver.carried) {
    std::vector<float> values(width * particles.size());
    for (std::size_t k = 0; k < values.size(); ++k)
      values[k] = particles.number(field, k / width, static_cast<int>(k % width));
    tensors[std::string(field.name)] = {std::move(values), static_cast<std::size_t>(width)};
  }
}

Particles load_particles(const Tensors& tensors, const Setup& setup, std::uint64_t next_id) {
  const Space& space = setup.layout.space;
  const FieldTable& fields = setup.layout.fields;
  const bool wide = next_id > UINT32_MAX && fields.id_record() != 0;
  Particles particles = (wide ? particles_with_ids<std::int64_t>
                              : particles_with_ids<std::uint32_t>)(tensors, fields, next_id);
  const auto& places = numbers_in<std::int64_t>(tensors, "places", 3 * particles.size());
  const auto& velocities = numbers_in<float>(tensors, "velocities", 3 * particles.size());
  const auto& origin = numbers_in<double>(tensors, "origin", 3);
  const auto& unit = numbers_in<float>(tensors, "unit", 3);
  for (std::size_t i = 0; i < particles.size(); ++i) {
    for (int a = 0; a < 3; ++a) {
      const double units =
          static_cast<double>(places[3 * i + a]) * (double{unit[a]} / space.unit[a]);
      space.add_units(particles.records[low_record][i], particles.records[high_record][i], a,
                      std::llrint(units + (origin[a] - space.origin[a]) / space.unit[a]));
      particles.set_number(Velocity<float, 3>::info, i, a, velocities[3 * i + a]);
    }
  }
  const double other_materials = directory_in(setup.layout.stage->rows).materials.count;
  for (const auto& [field, width, required] : setup.solver.carried) {
    const std::string name(field.name);
    if (!required && !tensors.contains(name)) continue;
    const std::size_t size = width * particles.size();
    const auto& values = field.name == MaterialNumber<float, 3>::info.name
                             ? amounts_in<float>(tensors, name, size, other_materials)
                             : numbers_in<float>(tensors, name, size);
    for (std::size_t k = 0; k < values.size(); ++k)
      particles.set_number(field, k / width, static_cast<int>(k % width), values[k]);
  }
  return particles;
}

}  // namespace

Sharing Engine::sharing() const {
  Sharing sharing{setup_.team, {"ids", "places", "velocities"}};
  for (const auto& carried : setup_.solver.carried) sharing.names.emplace(carried.field.name);
  return sharing;
}

Tensors Engine::snapshot() {
  Tensors tensors;
  store_particles(tensors, executor_->read_particles().get(), setup_, executor_->next_id());
  if (rank_ != nullptr) tensors["partition"] = tensor_of(rank_->partition());
  const std::size_t capacity = rank_ != nullptr ? 0 : capacity_;
  tensors["leg"] = {std::vector<double>{leg_end_, remaining_}};
  tensors["counts"] = {std::vector<std::int64_t>{
      static_cast<std::int64_t>(steps_), static_cast<std::int64_t>(executor_->next_id()),
      static_cast<std::int64_t>(capacity), setup_.features.solids}};
  if (setup_.method == Method::dfsph) {
    const auto& [density, divergence, failures, worst] = convergence_;
    tensors["convergence"] = {std::vector<double>{static_cast<double>(density),
                                                  static_cast<double>(divergence),
                                                  static_cast<double>(failures), worst}};
  }
  Common<float> globals = common_of(*executor_);
  for (const auto& [name, numbers] : changing(globals))
    tensors[name] = {std::vector(numbers.begin(), numbers.end())};
  std::vector<float> rows = executor_->read_rows();
  for (const auto& [name, parts] : changing(rows, setup_.layout.dimensions)) {
    std::vector<float> numbers;
    for (const std::span<float> part : parts)
      numbers.insert(numbers.end(), part.begin(), part.end());
    tensors[name] = {std::move(numbers), parts.front().size()};
  }
  return tensors;
}

void Engine::restore(const Tensors& snapshot) {
  const auto& leg = amounts_in<double>(snapshot, "leg", 2);
  const auto& counts = amounts_in<std::int64_t>(snapshot, "counts", 4);
  require(leg[1] <= 1.001 * leg[0], "leg");  // It was rounded to a float.
  require(std::cmp_greater_equal(counts[1], setup_.survey.fluid_particles), "counts");
  Particles particles = load_particles(snapshot, setup_, counts[1]);
  // The room that the run had decides its sorting, but it may have had a larger device.
  const std::size_t capacity =
      std::max<std::size_t>(has_memory_for(counts[2]) ? counts[2] : 0, particles.size());
  Partition partition = partition_in(snapshot, setup_.team->ranks());
  Common<float> globals = common_of(*executor_);
  for (const auto& [name, numbers] : changing(globals))
    std::ranges::copy(numbers_in<float>(snapshot, name, numbers.size()), numbers.begin());
  require_sound(globals);
  require(leg[0] + setup_.step_at_rest(globals.settings) > leg[0], "settings");  // Time must pass.
  std::vector<float> rows = setup_.layout.stage->rows;
  for (const auto& [name, parts] : changing(rows, setup_.layout.dimensions)) {
    const std::size_t width = parts.front().size();
    const float* next = numbers_in<float>(snapshot, name, parts.size() * width).data();
    for (const std::span<float> part : parts)
      std::copy_n(std::exchange(next, next + width), width, part.begin());
  }

  if (setup_.method == Method::dfsph) {
    const auto& past = amounts_in<double>(snapshot, "convergence", 4);
    const auto whole = [&](int k) { return static_cast<std::uint64_t>(std::llrint(past[k])); };
    convergence_ = {whole(0), whole(1), whole(2), past[3]};
  }
  leg_end_ = leg[0];
  remaining_ = static_cast<float>(leg[1]);
  steps_ = counts[0];
  if (counts[3] > 0) let_solids_move();
  executor_->write_globals(to_numbers<float>(globals), 0);
  change(globals.settings);
  executor_->write_particles(std::move(particles), static_cast<std::uint32_t>(counts[1]));
  executor_->write_next_id(counts[1]);
  if (rank_ != nullptr) rank_->adopt(std::move(partition));
  reserve(capacity);
  executor_->write_rows(rows);
  settle();
}

}  // namespace riada
