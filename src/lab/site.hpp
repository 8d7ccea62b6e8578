#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace riada::lab {

/// What a request carries besides its path.
struct Request {
  std::multimap<std::string, std::string> parameters;
  std::string body;

  /// A whole number from `least` to `most`, or `absent`. Throws InputError.
  [[nodiscard]] std::size_t number(const std::string& name, std::size_t least, std::size_t most,
                                   std::size_t absent) const;
};

/// Gives the bytes of an answer, on any thread. It throws InputError at a bad request.
using Handler = std::function<std::string(const Request&)>;

/// All that can be asked for, by relative path. No path of a request ever reaches the file system.
struct Site {
  std::map<std::string, Handler> gets;
  std::map<std::string, Handler> posts;

  /// The page's own files, and `lab.json`, which tells the page what to do.
  explicit Site(std::string lab_json);

  void add_file(const std::string& path, std::string content);

  /// Writes each of `gets` as a file. Throws InputError unless the folder is new or empty.
  void export_to(const std::filesystem::path& folder) const;
};

}  // namespace riada::lab
