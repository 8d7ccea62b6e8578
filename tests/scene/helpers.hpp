#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "riada/error.hpp"
#include "riada/scene.hpp"

namespace riada {

/// The least that a scene needs, in four lines.
inline const std::string minimal = R"(spacing = 0.1
duration = 2
[[fluid]]
box = { min = [0, 0, 0], max = [1, 2, 3] }
)";

inline Scene parse(const std::string& text, const std::vector<std::string>& settings = {}) {
  return parse_scene(text, "a.toml", settings);
}

/// Whether `read` throws an InputError that blames `source` and holds `phrase`.
template <class Read>
testing::AssertionResult refuses(Read read, const std::string& source, const std::string& phrase) {
  try {
    read();
  } catch (const InputError& error) {
    const std::string message = error.what();
    const bool matches =
        message.starts_with(source + ": ") && message.find(phrase) != std::string::npos;
    return testing::AssertionResult(matches) << message;
  }
  return testing::AssertionFailure() << "accepted";
}

}  // namespace riada
