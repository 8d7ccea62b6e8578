#include "cli/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "cli/messages.hpp"

namespace riada {
namespace {

constexpr double bar_pause = 0.1;        // s
constexpr double least_line_pause = 5;   // s
constexpr double most_line_pause = 600;  // s
constexpr std::string_view erase_line = "\r\x1b[K";

/// A line that wrapped could not be erased.
std::size_t usable_columns() {
  winsize size{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  return size.ws_col > 0 ? size.ws_col - 1 : std::string::npos;
}

std::string bar(double share) {
  constexpr int length = 28;
  return fmt::format("[{:<{}}] ", std::string(static_cast<std::size_t>(share * length), '#'),
                     length);
}

}  // namespace

std::string progress_text(double time, double duration, double elapsed, double start) {
  const double share = time / duration;
  return fmt::format("{:3}%  t = {:#.3g} of {:g} s, {} left", static_cast<int>(100 * share), time,
                     duration, duration_text(elapsed * (duration - time) / (time - start)));
}

Progress::Progress(double start, double duration)
    : start_(start),
      duration_(duration),
      terminal_(isatty(STDERR_FILENO) != 0),
      next_showing_(terminal_ ? bar_pause : least_line_pause) {}

Progress::~Progress() { erase(); }

void Progress::erase() const {
  if (terminal_) std::cerr << erase_line;
}

void Progress::show(double time) {
  const double elapsed = watch_.seconds();
  if (elapsed < next_showing_ || time <= start_) return;

  const std::string text = progress_text(time, duration_, elapsed, start_);
  if (terminal_) {
    const std::string line = bar(time / duration_) + text;
    std::cerr << fmt::format("{}{}", erase_line, line.substr(0, usable_columns()));
    next_showing_ = elapsed + bar_pause;
  } else {
    say(text);
    next_showing_ = elapsed + std::clamp(elapsed / 4, least_line_pause, most_line_pause);
  }
}

}  // namespace riada
