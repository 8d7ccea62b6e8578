#pragma once

#include <atomic>
#include <csignal>

namespace riada {

/// Set by Ctrl-C, SIGTERM or SIGUSR1, which mpirun passes on, once `catch_signals` has been called.
inline std::atomic<bool> interrupted = false;

inline void catch_signals() {
  for (const int number : {SIGINT, SIGTERM, SIGUSR1})
    std::signal(number, [](int) { interrupted = true; });
  // Ctrl-C also ends the `tee` that reads our messages, and a file size limit is a failed write.
  for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, SIG_IGN);
}

}  // namespace riada
