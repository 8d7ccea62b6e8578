#pragma once

#include <memory>

namespace riada {

template <auto Release>
struct Releaser {
  void operator()(auto* handle) const { Release(handle); }
};

/// Owns a handle of a C library, which `Release` gives back.
template <class Handle, auto Release>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<Release>>;

}  // namespace riada
