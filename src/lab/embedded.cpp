#include "lab/embedded.hpp"

namespace riada::lab {

const std::map<std::string_view, std::string_view>& embedded_files() {
  using std::string_view_literals::operator""sv;
  static const std::map<std::string_view, std::string_view> files{
#include "embedded.inc"
  };
  return files;
}

}  // namespace riada::lab
