#pragma once

#include <httplib.h>

#include <memory>

namespace riada::lab {

/// A server that does not read a request's line and headers without end, as the releases of
/// cpp-httplib in Debian and Ubuntu do.
std::unique_ptr<httplib::Server> bounded_http();

}  // namespace riada::lab
