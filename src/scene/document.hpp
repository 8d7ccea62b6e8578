#pragma once

#include <toml++/toml.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// From text and `--set` settings to one TOML tree, in which every node knows where it was written.
namespace riada {

inline constexpr std::size_t max_scene_bytes = std::size_t{4} << 20;

/// Parses `text`, which messages call `name`, then applies each `KEY=VALUE`. Throws InputError.
toml::table read_document(std::string_view text, const std::string& name,
                          const std::vector<std::string>& settings);

/// Whether a setting wrote this, rather than the file.
bool is_setting(const toml::source_region& region);

/// "file:line" or "--set KEY". Just "scene" for a node that was made in code.
std::string source_of(const toml::source_region& region);

}  // namespace riada
