#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <string_view>
#include <type_traits>
#include <vector>

#include "riada/options.hpp"

// The parts of a VTK unstructured grid, in XML with base64 arrays.
namespace riada {

inline constexpr std::string_view base64_digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// Cells of one type, each with as many corners.
struct VtkCells {
  std::uint8_t type = 0;
  int corners = 0;
  std::size_t count = 0;
  std::vector<std::int32_t> points;  ///< The corners of one cell after another.
};

/// `fields` is the XML of arrays that hold for the whole grid, and `write_data` writes its point or
/// cell data. Positions are 32-bit when that resolves a thousandth of `spacing`, else 64-bit,
/// as they always are for a `spacing` of 0. Throws RunError.
void write_grid(const std::filesystem::path& path, const std::vector<Vector>& positions,
                double spacing, const VtkCells& cells, std::string_view fields,
                const std::function<void(std::ostream&)>& write_data);

void write_array(std::ostream& file, std::string_view name, std::string_view type, int components,
                 std::string_view bytes);

/// A value that is no scalar has three components.
template <class Value>
void write_array(std::ostream& file, std::string_view name, std::string_view type,
                 const std::vector<Value>& values) {
  write_array(file, name, type, std::is_scalar_v<Value> ? 1 : 3,
              {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)});
}

}  // namespace riada
