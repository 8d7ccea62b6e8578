#include "lab/bounded_http.hpp"

#include <poll.h>

#include <string_view>
#include <utility>

namespace riada::lab {
namespace {

#ifdef RIADA_OLD_HTTPLIB  // Its minor version.

using namespace std::chrono_literals;

constexpr std::size_t most_head_bytes = 32 << 10;
constexpr auto patience = 10s;
constexpr std::string_view too_large =
    "HTTP/1.1 431 Request Header Fields Too Large\r\nContent-Length: 0\r\n\r\n";

void wake_at(int socket, int bytes) {
  setsockopt(socket, SOL_SOCKET, SO_RCVLOWAT, &bytes, sizeof bytes);
}

/// It takes one request a connection.
class BoundedServer : public httplib::Server {
 public:
  /// A connection holds a thread while it waits, and each browser opens up to six in advance.
  BoundedServer() {
    new_task_queue = [] { return new httplib::ThreadPool(32); };
  }

 private:
  /// Whether the blank line after the headers comes within the limits. It reads nothing away.
  bool await_head(int socket) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    std::string bytes(most_head_bytes, '\0');
    for (ssize_t seen = 0; svr_sock_ != INVALID_SOCKET;) {
      wake_at(socket, static_cast<int>(seen) + 1);
      pollfd more{.fd = socket, .events = POLLIN};
      if (poll(&more, 1, 50) > 0) {
        const ssize_t before =
            std::exchange(seen, recv(socket, bytes.data(), bytes.size(), MSG_PEEK | MSG_DONTWAIT));
        if (seen <= before) break;
        if (std::string_view(bytes.data(), seen).find("\r\n\r\n") != std::string_view::npos) {
          wake_at(socket, 1);
          return true;
        }
      }
      if (seen == most_head_bytes) send(socket, too_large.data(), too_large.size(), MSG_NOSIGNAL);
      if (seen == most_head_bytes || std::chrono::steady_clock::now() > deadline) break;
    }
    return false;
  }

  bool process_and_close_socket(socket_t socket) override {
    const auto answer = [this](httplib::Stream& stream) {
      bool closed = false;
#if RIADA_OLD_HTTPLIB < 18
      return process_request(stream, /*close_connection=*/true, closed, nullptr);
#else
      return process_request(stream, "", 0, "", 0, /*close_connection=*/true, closed, nullptr);
#endif
    };
    const bool answered =
        await_head(socket) && httplib::detail::process_client_socket(socket, patience.count(), 0,
                                                                     patience.count(), 0, answer);
    shutdown(socket, SHUT_RDWR);
    close(socket);
    return answered;
  }
};

#else

using BoundedServer = httplib::Server;

#endif

}  // namespace

std::unique_ptr<httplib::Server> bounded_http() { return std::make_unique<BoundedServer>(); }

}  // namespace riada::lab
