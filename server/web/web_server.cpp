#include "web/web_server.hpp"

#include <sstream>

#include <boost/beast/http/write.hpp>

#include "control/control_connection.hpp"
#include "support/log.hpp"
#include "web/http.hpp"

namespace mocapd {

namespace {

using asio::ip::tcp;

constexpr std::size_t kMostHttpConnections = 256;
constexpr std::size_t kMostDownloads = 4;

std::vector<std::string> tokens_among(std::initializer_list<std::optional<std::string>> candidates) {
  std::vector<std::string> tokens;
  for (const std::optional<std::string>& token : candidates) {
    if (token) tokens.push_back(*token);
  }
  return tokens;
}

}  // namespace

WebServer::WebServer(asio::io_context& io, const WebConfig& config, ControlServices& control,
                     StreamServer& stream_server, const std::optional<std::string>& stream_token)
    : services_{config,
                control,
                {control.show.broadcaster, tokens_among({control.token, stream_token})},
                stream_server,
                ConnectionLimit(kMostHttpConnections),
                ConnectionLimit(kMostControlConnections),
                ConnectionLimit(kMostDownloads)} {
  const auto open = [&](const tcp::endpoint& endpoint) {
    listener_.emplace(io, endpoint, "web", [this](tcp::socket socket) { serve(std::move(socket)); });
  };
  const tcp::endpoint wanted = resolve(io, config.address, "web");
  try {
    open(wanted);
  } catch (const std::runtime_error&) {
    if (config.is_port_given) throw;
    open({wanted.address(), 0});
    log::warning("the usual web port {} is taken, so the page is on {}", wanted.port(), endpoint().port());
  }
}

void WebServer::serve(tcp::socket socket) {
  if (ConnectionSlot slot = services_.connections.take()) {
    return serve_http(std::move(socket), std::move(slot), services_);
  }
  std::ostringstream refusal;
  refusal << HttpRefusal(http::status::service_unavailable, "limit", "the web port has its limit of connections")
                 .response();
  turn_away(std::move(socket), asio::buffer(refusal.str()));
}

}  // namespace mocapd
