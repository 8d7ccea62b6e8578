#include "lab/control.hpp"

#include <fmt/format.h>

#include <cmath>

#include "lab/about.hpp"
#include "riada/error.hpp"

namespace riada::lab {
namespace {

constexpr double farthest = 1e7;  // m

/// A value of the request, and the key that messages call it by.
struct Value {
  std::string key;
  const Json& json;

  [[noreturn]] void reject(std::string_view wanted) const {
    throw InputError(fmt::format("{} must be {}", key, wanted));
  }

  [[noreturn]] void unknown() const { throw InputError(fmt::format("{} is no control", key)); }

  [[nodiscard]] std::vector<Value> members() const {
    if (!json.is_object()) reject("a JSON object");
    std::vector<Value> members;
    for (const auto& item : json.items()) members.push_back({item.key(), item.value()});
    return members;
  }

  [[nodiscard]] bool flag() const {
    if (!json.is_boolean()) reject("true or false");
    return json.get<bool>();
  }

  [[nodiscard]] double number(double least, double most) const {
    const double value = json.is_number() ? json.get<double>() : NAN;
    if (least <= value && value <= most) return value;
    reject(fmt::format("a number from {:g} to {:g}", least, most));
  }

  [[nodiscard]] Vec<float, 3> vector(double most) const {
    if (!json.is_array() || json.size() != 3) reject("three numbers");
    return Vec<float, 3>::of([&](int a) {
      return static_cast<float>(Value{key, json[a]}.number(-most, most));
    });
  }

  [[nodiscard]] IndexKind index() const {
    if (json != "grid" && json != "hash") reject(R"("grid" or "hash")");
    return json == "grid" ? IndexKind::grid : IndexKind::hash;
  }
};

/// What brings a particle to the speed of sound within one radius, in m/s².
double most_acceleration(const Settings<float>& first) {
  return std::max(
      {first.stiffness / first.radius, 10 * std::sqrt(dot(first.gravity, first.gravity)), 100.0f});
}

Settings<float> read_settings(const Value& table, Settings<float> settings,
                              const Settings<float>& first) {
  const double sound_speed = std::sqrt(first.stiffness);
  for (const Value& value : table.members()) {
    if (value.key == "gravity") {
      settings.gravity = value.vector(most_acceleration(first));
    } else if (value.key == "viscosity") {
      settings.viscosity = value.number(0, 10 * (first.viscosity + first.radius * sound_speed));
    } else if (value.key == "stiffness") {
      settings.stiffness = value.number(first.stiffness / 100, first.stiffness * 100);
    } else if (value.key == "rest_density") {
      settings.rest_density = value.number(first.rest_density / 10, first.rest_density * 10);
    } else if (value.key == "particle_volume") {
      settings.particle_volume =
          value.number(first.particle_volume / 10, first.particle_volume * 10);
    } else if (value.key == "time_step") {
      settings.time_step = value.number(0, first.radius / sound_speed);
    } else if (value.key == "longest_step") {
      settings.longest_step = value.number(0, 1e9);
    } else if (value.key == "lightness") {
      settings.lightness = value.number(first.lightness / 100, first.lightness * 100);
    } else {
      value.unknown();
    }
  }
  return settings;
}

Pointer<float> read_pointer(const Value& table, const Settings<float>& first) {
  Pointer<float> pointer{};
  if (table.json.is_null()) return pointer;
  for (const Value& value : table.members()) {
    if (value.key == "position") {
      pointer.position = value.vector(farthest);
    } else if (value.key == "line") {
      pointer.line = value.vector(1.001);
      const float square = dot(pointer.line, pointer.line);
      if (square != 0 && std::abs(square - 1) > 0.01f) value.reject("a unit vector, or zero");
    } else if (value.key == "radius") {
      pointer.radius = value.number(0, farthest);
    } else if (value.key == "strength") {
      pointer.strength = value.number(-most_acceleration(first), most_acceleration(first));
    } else {
      value.unknown();
    }
  }
  return pointer;
}

}  // namespace

Control parse_control(std::string_view text, const Settings<float>& present,
                      const Settings<float>& first) {
  const Json json = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  Control control;
  control.settings = present;
  for (const Value& value : Value{"the request", json}.members()) {
    if (value.key == "settings") {
      control.settings = read_settings(value, present, first);
    } else if (value.key == "pointer") {
      control.pointer = read_pointer(value, first);
    } else if (value.key == "paused") {
      control.paused = value.flag();
    } else if (value.key == "step") {
      control.step = value.flag();
    } else if (value.key == "reset") {
      control.reset = value.flag();
    } else if (value.key == "support") {
      control.support = value.number(1.8, 4);
    } else if (value.key == "index") {
      control.index = value.index();
    } else {
      value.unknown();
    }
  }
  return control;
}

}  // namespace riada::lab
