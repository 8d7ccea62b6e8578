#pragma once

#include <algorithm>
#include <fstream>
#include <string>

namespace riada {

/// What the system can spare, within the limit of the process's control group.
inline std::size_t free_host_bytes() {
  std::size_t kibibytes = 0;
  std::ifstream info("/proc/meminfo");
  for (std::string word; info >> word && word != "MemAvailable:";) {
  }
  info >> kibibytes;
  std::size_t limit = 0;
  const bool limited = static_cast<bool>(std::ifstream("/sys/fs/cgroup/memory.max") >> limit);
  return limited ? std::min(limit, kibibytes * 1024) : kibibytes * 1024;
}

}  // namespace riada
