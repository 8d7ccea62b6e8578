// What changes with time: gravity, the place of a solid, and the speed of an emitter.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "scene/limits.hpp"
#include "scene/read_table.hpp"
#include "scene/words.hpp"

namespace riada {
namespace {

constexpr auto along = std::span(axis_words).first<3>();
constexpr auto about = std::span(axis_words).last<3>();

void read_sine(const Entry& table, const Vector& amplitude, Variation& variation) {
  variation.amplitude = amplitude;
  variation.period = table["period"].number(limits::duration);
  variation.phase = table["phase"].optional_number(limits::angle).value_or(0);
}

bool has_sine(const Entry& table) {
  return table["amplitude"] || table["period"] || table["phase"];
}

bool has_any(const Table& table, std::span<const std::string_view> keys) {
  return std::ranges::any_of(keys, [&](auto key) { return table.columns.contains(key); });
}

/// The columns under `keys` become the components.
void take_table(const Table& table, std::span<const std::string_view> keys, Variation& variation) {
  variation.file = table.file;
  variation.times = table.times;
  variation.values.resize(table.times.size());
  for (std::size_t axis = 0; axis < keys.size(); ++axis) {
    const auto column = table.columns.find(keys[axis]);
    if (column == table.columns.end()) continue;
    for (std::size_t row = 0; row < table.times.size(); ++row) {
      variation.values[row][axis] = column->second[row];
    }
  }
}

void require_axes(const Entry& entry, const Table& table, int dimensions) {
  for (std::size_t axis = 0; axis < axis_words.size(); ++axis) {
    const auto column = table.columns.find(axis_words[axis]);
    if (has_axis(axis, dimensions) || column == table.columns.end()) continue;
    if (std::ranges::count(column->second, 0) == std::ssize(table.times)) continue;
    entry.fail(
        fmt::format("has numbers for {}, but dimensions = 2; leave them out, or pick the "
                    "others with `columns`",
                    column->first));
  }
}

/// One table, or a list of them: translation and rotation may each have their own.
std::vector<Entry> parts_of(const Entry& entry) {
  if (entry.is_list()) return entry.items();
  return entry ? std::vector{entry} : std::vector<Entry>{};
}

[[noreturn]] void refuse_second(const Entry& part) {
  part.fail("repeats a translation or a rotation; give each of the two once");
}

void read_oscillation(const Entry& entry, int dimensions, Solid& solid) {
  const Entry table = entry.with_keys({"translate", "rotate", "period", "phase"});
  const Entry translate = table["translate"];
  const Entry rotate = table["rotate"];
  if (!translate && !rotate) table.fail("has no amplitude; add translate or rotate");
  if ((translate && solid.translation.period > 0) || (rotate && solid.rotation.period > 0)) {
    refuse_second(table);
  }
  if (translate)
    read_sine(table, translate.vector(dimensions, limits::coordinate), solid.translation);
  if (rotate) read_sine(table, rotate.optional_turn(dimensions, limits::angle), solid.rotation);
}

void read_path(const Entry& entry, int dimensions, const Files& files, Solid& solid) {
  std::vector<TableColumn> columns;
  for (const auto key : along) columns.push_back({key, Measure::length, limits::coordinate});
  for (const auto key : about) columns.push_back({key, Measure::angle, limits::angle});
  columns.push_back({"angle", Measure::angle, limits::angle});
  Table table = read_table(entry, columns, {}, files);
  if (table.times.empty()) entry.fail("is empty; give it a file, or lists such as time and x");

  if (auto angle = table.columns.extract("angle")) {
    angle.key() = "rz";
    if (dimensions == 3 || !table.columns.insert(std::move(angle)).inserted) {
      entry.fail(
          "has an angle whose axis is not clear; call it rx, ry or rz, or pick it as in "
          "columns = { rz = \"angle\" }");
    }
  }
  require_axes(entry, table, dimensions);
  for (const auto& [keys, variation] :
       {std::pair(along, &solid.translation), std::pair(about, &solid.rotation)}) {
    if (!has_any(table, keys)) continue;
    if (!variation->times.empty()) refuse_second(entry);
    take_table(table, keys, *variation);
  }
}

}  // namespace

Variation read_gravity_variation(const Entry& entry, int dimensions, const Files& files) {
  std::vector<TableColumn> columns;
  for (const auto key : along) {
    columns.push_back({key, Measure::acceleration, limits::gravity, {fmt::format("g{}", key)}});
  }
  const Table table = read_table(entry, columns, {"amplitude", "period", "phase"}, files);
  require_axes(entry, table, dimensions);
  Variation variation;
  take_table(table, along, variation);
  if (has_sine(entry)) {
    read_sine(entry, entry["amplitude"].vector(dimensions, limits::gravity), variation);
  }
  return variation;
}

void read_motion(const Entry& block, int dimensions, const Files& files, Solid& solid) {
  for (const Entry& part : parts_of(block["oscillate"])) read_oscillation(part, dimensions, solid);
  for (const Entry& part : parts_of(block["motion"])) read_path(part, dimensions, files, solid);
}

void read_speed(const Entry& entry, const Files& files, Emitter& emitter) {
  if (!entry.is_table()) {
    emitter.speed = entry.number(limits::flow_speed);
    return;
  }
  const Table table = read_table(entry, {{"speed", Measure::speed, limits::velocity, {"velocity"}}},
                                 {"mean", "amplitude", "period", "phase"}, files);
  Variation& variation = emitter.variation;
  take_table(table, Words{"speed"}, variation);
  if (has_sine(entry)) read_sine(entry, {entry["amplitude"].number(limits::velocity)}, variation);
  if (entry["mean"] || table.times.empty())
    emitter.speed = entry["mean"].number(limits::flow_speed);

  const auto lowest = std::ranges::min_element(variation.values);
  const bool listed = lowest != variation.values.end();
  const double least =
      emitter.speed - std::abs(variation.amplitude[0]) + (listed ? lowest->front() : 0);
  if (least >= 0) return;
  entry.fail(fmt::format(
      "can fall to {:g} m/s{}; keep it at 0 or more, since an emitter takes no fluid back", least,
      listed ? fmt::format(" at {:g} s", table.times[lowest - variation.values.begin()]) : ""));
}

}  // namespace riada
