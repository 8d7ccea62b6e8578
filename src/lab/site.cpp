#include "lab/site.hpp"

#include <fmt/format.h>

#include <charconv>

#include "io/whole_file.hpp"
#include "lab/embedded.hpp"
#include "riada/error.hpp"

namespace riada::lab {
namespace {

namespace fs = std::filesystem;

void require_empty(const fs::path& folder) try {
  fs::create_directories(folder);
  if (fs::is_empty(folder)) return;
  throw InputError(fmt::format("{} is not empty. Export to a new folder.", folder.string()));
} catch (const fs::filesystem_error& error) {
  throw InputError(fmt::format("cannot export to \"{}\": {}. Choose another folder.",
                               folder.string(), error.code().message()));
}

}  // namespace

std::size_t Request::number(const std::string& name, std::size_t least, std::size_t most,
                            std::size_t absent) const {
  const auto found = parameters.find(name);
  if (found == parameters.end()) return absent;
  const std::string& text = found->second;
  std::size_t value = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error == std::errc{} && stop == end && least <= value && value <= most) return value;
  throw InputError(fmt::format("{} must be a whole number from {} to {}", name, least, most));
}

Site::Site(std::string lab_json) {
  constexpr std::string_view web = "web/";
  for (const auto& [path, content] : embedded_files()) {
    if (path.starts_with(web)) add_file(std::string(path.substr(web.size())), std::string(content));
  }
  add_file("lab.json", std::move(lab_json));
}

void Site::add_file(const std::string& path, std::string content) {
  gets[path] = [content = std::move(content)](const Request&) { return content; };
}

void Site::export_to(const fs::path& folder) const {
  require_empty(folder);
  for (const auto& [path, handler] : gets) {
    fs::create_directories((folder / path).parent_path());
    write_whole(folder / path, handler({}));
  }
}

}  // namespace riada::lab
