#pragma once

#include <map>
#include <string_view>

namespace riada::lab {

/// The files of web/ and examples/lab/, by their paths in the source tree.
const std::map<std::string_view, std::string_view>& embedded_files();

}  // namespace riada::lab
