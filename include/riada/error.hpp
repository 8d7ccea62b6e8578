#pragma once

#include <stdexcept>

namespace riada {

/// The caller's input cannot be used. The message names the cause and the remedy.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A run that began well cannot go on: it diverged, or a device or a disk failed.
struct RunError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The fluid itself is at fault, and the device and the disk are still sound.
struct Divergence : RunError {
  using RunError::RunError;
};

}  // namespace riada
