#pragma once

#include <atomic>
#include <memory>

#include "lab/site.hpp"

namespace httplib {
class Server;
}

namespace riada::lab {

/// Serves a site on 127.0.0.1, to its own page only.
class Server {
 public:
  /// Port 0 takes a free one. The site must outlive it. Throws InputError if the port is taken.
  Server(const Site& site, int port);
  ~Server();

  [[nodiscard]] std::string address() const;

  /// Returns when `stop` is set and the open requests are answered.
  void serve_until(const std::atomic<bool>& stop);

 private:
  std::unique_ptr<httplib::Server> http_;
  int port_ = 0;
};

}  // namespace riada::lab
