#pragma once

#include <string>

namespace riada {

/// Hands the address to xdg-open, and returns at once. False if there is no such program.
bool open_browser(std::string address);

}  // namespace riada
