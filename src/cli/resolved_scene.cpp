#include "cli/resolved_scene.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

#include "io/scene_file.hpp"
#include "scene/words.hpp"

namespace riada {

ResolvedScene::ResolvedScene(Scene scene, const OutputFolder& folder) {
  constexpr std::size_t most_inline_rows = 1000;
  const auto set_aside = [&](Variation& table, std::span<const std::string_view> keys) {
    if (!table.file.empty() || table.times.size() <= most_inline_rows) return;
    std::string rows = fmt::format("time,{}\n", fmt::join(keys, ","));
    for (std::size_t k = 0; k < table.times.size(); ++k) {
      rows += fmt::format("{},{}\n", table.times[k],
                          fmt::join(std::span(table.values[k]).first(keys.size()), ","));
    }
    const std::string name = fmt::format("{:016x}.csv", std::hash<std::string>()(rows));
    table.file = std::filesystem::absolute(folder.tables() / name).lexically_normal().string();
    tables.emplace(table.file, std::move(rows));
  };
  set_aside(scene.gravity_variation, std::span(axis_words).first(3));
  for (Solid& solid : scene.solids) {
    set_aside(solid.translation, std::span(axis_words).first(3));
    set_aside(solid.rotation, std::span(axis_words).last(3));
  }
  for (Emitter& emitter : scene.emitters)
    set_aside(emitter.variation, std::array<std::string_view, 1>{"speed"});
  text = scene_text(scene);
}

}  // namespace riada
