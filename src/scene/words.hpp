#pragma once

#include <array>
#include <string_view>

#include "riada/options.hpp"

// What a scene file calls each enumerator, in the order of its enum.
namespace riada {

constexpr std::array<std::string_view, 2> method_words{"wcsph", "classic"};
constexpr std::array index_words{name_of(IndexKind::automatic), name_of(IndexKind::grid),
                                 name_of(IndexKind::hash)};
constexpr std::array<std::string_view, 2> wall_words{"no-slip", "free-slip"};
constexpr std::array<std::string_view, 3> probe_words{"height", "pressure", "velocity"};

}  // namespace riada
