#pragma once

#include <memory>
#include <string>

#include "riada/options.hpp"

namespace mu {
class Parser;
}

namespace riada {

/// A number that depends on the place, such as "sin(2 * pi * x)".
class Formula {
 public:
  /// Throws InputError, which begins with `blamed`.
  Formula(const std::string& text, const std::string& blamed);
  Formula(const Formula&) = delete;
  Formula& operator=(const Formula&) = delete;
  ~Formula();

  double at(const Vector& place);

 private:
  Vector place_{};
  std::unique_ptr<mu::Parser> parser_;
};

}  // namespace riada
