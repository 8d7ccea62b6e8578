#include "lab/server.hpp"

#include <fmt/format.h>
#include <httplib.h>

#include <future>
#include <regex>

#include "lab/about.hpp"
#include "riada/error.hpp"

namespace riada::lab {
namespace {

using Verdict = httplib::Server::HandlerResponse;

constexpr const char* loopback = "127.0.0.1";
constexpr std::size_t most_body_bytes = 4096;
constexpr const char* json_type = "application/json; charset=utf-8";

const httplib::Headers policy{
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
     "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
    {"Cache-Control", "no-store"},
};

std::string type_of(const std::filesystem::path& path) {
  static const std::map<std::string, std::string> types{
      {".html", "text/html; charset=utf-8"},
      {".css", "text/css; charset=utf-8"},
      {".js", "text/javascript; charset=utf-8"},
      {".wgsl", "text/plain; charset=utf-8"},
      {".svg", "image/svg+xml"},
      {".bin", "application/octet-stream"},
  };
  const auto found = types.find(path == "api/frame" ? ".bin" : path.extension());
  return found == types.end() ? json_type : found->second;
}

Verdict refuse(httplib::Response& response, int status, std::string_view reason) {
  response.status = status;
  response.set_content(json_text({{"error", reason}}), json_type);
  return Verdict::Handled;
}

/// Host keeps out a site whose name is rebound to loopback, and Origin one that posts here. Host
/// may have any port, as that of an SSH tunnel.
Verdict guard(const httplib::Request& request, httplib::Response& response) {
  static const std::regex local(R"((localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?)");
  const std::string host = request.get_header_value("Host");
  if (!std::regex_match(host, local)) return refuse(response, 403, "open the lab at localhost");
  if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host) {
    return refuse(response, 403, "only the lab's own page may ask");
  }
  const bool reads = request.method == "GET" || request.method == "HEAD";
  if (!reads && request.method != "POST") return refuse(response, 405, "use GET or POST");
  // The size of any other body would be known only once it is read.
  if (request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding") ||
      (!reads && !request.has_header("Content-Length"))) {
    return refuse(response, 411, "send a plain body with its Content-Length");
  }
  if (std::strtoull(request.get_header_value("Content-Length").c_str(), nullptr, 10) >
      most_body_bytes)
    return refuse(response, 413, fmt::format("send at most {} bytes", most_body_bytes));
  return Verdict::Unhandled;
}

/// cpp-httplib would copy an answer once for each of any number of ranges, and take ten times as
/// long to pack a script as to send it. It has no switch for either, and its request is no
/// constant.
void ask_for_plain_answer(const httplib::Request& request) {
  auto& changed = const_cast<httplib::Request&>(request);
  changed.ranges.clear();
  changed.headers.erase("Accept-Encoding");
}

httplib::Server::Handler route(const std::map<std::string, Handler>& handlers) {
  return [&handlers](const httplib::Request& request, httplib::Response& response) {
    const std::string path = request.path == "/" ? "index.html" : request.path.substr(1);
    const auto found = handlers.find(path);
    if (found == handlers.end()) {
      refuse(response, 404, "the lab has nothing at this address");
      return;
    }
    try {
      response.set_content(
          found->second({{request.params.begin(), request.params.end()}, request.body}),
          type_of(path));
    } catch (const InputError& error) {
      refuse(response, 400, error.what());
    } catch (const std::exception& error) {
      refuse(response, 500, error.what());
    }
  };
}

}  // namespace

Server::Server(const Site& site, int port) : http_(std::make_unique<httplib::Server>()) {
  http_->set_default_headers(policy);
  http_->set_pre_routing_handler([](const httplib::Request& request, httplib::Response& response) {
    ask_for_plain_answer(request);
    return guard(request, response);
  });
  http_->Get("/.*", route(site.gets));
  http_->Post("/.*", route(site.posts));
  // One request a connection, or the unread body of a refused request would count as the next.
  http_->set_keep_alive_max_count(1);
  http_->set_keep_alive_timeout(1);
  http_->set_tcp_nodelay(true);
  // The default, SO_REUSEPORT, would let two labs share a port.
  http_->set_socket_options([](int socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  });

  port_ = port == 0 ? http_->bind_to_any_port(loopback) : port;
  if (port == 0 ? port_ < 0 : !http_->bind_to_port(loopback, port)) {
    throw InputError(fmt::format(
        "cannot listen on port {}: it is taken or reserved. Choose another with --port.", port));
  }
}

Server::~Server() = default;

std::string Server::address() const { return fmt::format("http://{}:{}/", loopback, port_); }

void Server::serve_until(const std::atomic<bool>& stop) {
  auto listening = std::async(std::launch::async, [this] { http_->listen_after_bind(); });
  while (listening.wait_for(std::chrono::milliseconds(50)) == std::future_status::timeout) {
    if (!stop || !http_->is_running()) continue;
    http_->stop();
    return listening.get();
  }
  throw RunError("the lab's socket failed. Start it again.");
}

}  // namespace riada::lab
