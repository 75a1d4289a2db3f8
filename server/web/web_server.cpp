#include "web/web_server.hpp"

#include <utility>

#include <asio/post.hpp>
#include <asio/write.hpp>
#include <fmt/format.h>

#include "control/control_connection.hpp"
#include "support/error.hpp"
#include "web/downloads.hpp"
#include "web/gate.hpp"
#include "web/metrics.hpp"
#include "web/page.hpp"
#include "web/websocket.hpp"
#include "web/websocket_clients.hpp"

namespace mocapd {
namespace {

using asio::ip::tcp;

constexpr std::size_t kMostHttpConnections = 256;
constexpr std::size_t kMostDownloads = 4;
constexpr std::chrono::seconds kTimeToAsk(10);
constexpr std::chrono::seconds kTimeToRead(120);
constexpr std::chrono::seconds kTimeToHangUp(1);

/// What `make` returns, or the refusal that it throws.
template <class Make>
std::optional<HttpResponse> or_refusal(Make make) {
  try {
    return make();
  } catch (const HttpRefusal& refusal) {
    HttpResponse response = HttpResponse::refusal(refusal.status, refusal.kind, refusal.what());
    if (refusal.status == 401) response.headers["WWW-Authenticate"] = "Bearer";
    if (refusal.status == 405) response.headers["Allow"] = "GET, HEAD, OPTIONS";
    if (refusal.status == 426) response.headers = {{"Upgrade", "websocket"}, {"Sec-WebSocket-Version", "13"}};
    return response;
  } catch (const InputError& error) {
    const bool is_absent = error.fault() == Fault::UnknownClip || error.fault() == Fault::UnknownCharacter;
    return HttpResponse::refusal(is_absent ? 404 : 400, kind_of(error.fault()), error.what());
  } catch (const std::exception& error) {
    log::error("a web request failed: {}", error.what());
    return HttpResponse::refusal(500, "internal", error.what());
  }
}

std::shared_ptr<const void> slot_or_refusal(std::shared_ptr<const void> slot, std::string_view what) {
  if (!slot) throw HttpRefusal(503, "limit", fmt::format("the server has its limit of {}", what));
  return slot;
}

std::vector<std::string> tokens_among(std::initializer_list<std::optional<std::string>> candidates) {
  std::vector<std::string> tokens;
  for (const std::optional<std::string>& token : candidates) {
    if (token) tokens.push_back(*token);
  }
  return tokens;
}

}  // namespace

/// One request and its answer.
class HttpExchange : public std::enable_shared_from_this<HttpExchange> {
 public:
  HttpExchange(tcp::socket socket, std::shared_ptr<const void> slot, WebServices& services)
      : socket_(std::move(socket)), timer_(socket_.get_executor()), slot_(std::move(slot)), services_(services) {}

  void start() {
    close_after(kTimeToAsk);
    read();
  }

  bool is_asking() const { return request_.method.empty() && head_.empty(); }

  /// Closes it, and gives up its slot.
  std::shared_ptr<const void> evict() {
    asio::error_code ignored;
    socket_.close(ignored);
    return std::move(slot_);
  }

 private:
  void read() {
    socket_.async_read_some(asio::buffer(chunk_),
                            [self = shared_from_this()](const asio::error_code& failure, std::size_t size) {
                              if (failure || !self->slot_) return;
                              if (auto response = or_refusal([&] { return self->take({self->chunk_.data(), size}); }))
                                self->respond(std::move(*response));
                            });
  }

  /// Nothing if the answer comes later.
  std::optional<HttpResponse> take(std::string_view bytes) {
    std::optional<HttpRequest> request = reader_.feed(bytes);
    if (!request) {
      read();
      return std::nullopt;
    }
    request_ = std::move(*request);
    early_ = bytes;
    close_after(kTimeToRead);
    return route();
  }

  std::optional<HttpResponse> route() {
    const std::string& path = request_.path;
    const std::optional<std::string>& token = services_.control.token;
    Show& show = services_.control.show;
    // Monitors know the server by names of their own. Another site learns nothing from the one, and lacks the token for
    // the other.
    if (path != "/healthz" && !(path == "/metrics" && token)) check_host(request_, services_.config);
    check_origin(request_, services_.config);
    allowed_origin_ = request_.header("origin");

    if (request_.method == "OPTIONS")
      return HttpResponse{.headers = {{"Access-Control-Allow-Headers", "Authorization"}}};
    if (request_.method != "GET" && request_.method != "HEAD")
      throw HttpRefusal(405, "invalid_request", "the web port takes only GET");
    if (path == "/healthz")
      return health(show.broadcaster.context(), show.broadcaster.stats(), show.broadcaster.clock().now());
    if (path == "/stream" || path == "/control") return upgrade();
    if (path != "/metrics" && !path.starts_with("/api/")) return page_file(request_);
    check_token(request_, token);
    if (path == "/metrics") return metrics(services_.control);

    download_slot_ = slot_or_refusal(services_.downloads.take(), "downloads at once");
    show.workers.run([self = shared_from_this(), network = socket_.get_executor(), &show]() mutable {
      HttpResponse response = *or_refusal([&] { return download(show, self->request_); });
      asio::post(network, [self = std::move(self), response = std::move(response)]() mutable {
        self->respond(std::move(response));
      });
    });
    return std::nullopt;
  }

  std::nullopt_t upgrade() {
    head_ = accept_websocket(request_);
    const bool is_stream = request_.path == "/stream";
    slot_ = is_stream ? slot_or_refusal(services_.stream_server.take_slot(), "subscribers")
                      : slot_or_refusal(services_.controllers.take(), "control connections");
    asio::async_write(socket_, asio::buffer(head_),
                      [this, self = shared_from_this(), is_stream](const asio::error_code& failure, std::size_t) {
                        if (failure) return;
                        if (is_stream)
                          return serve_websocket_subscriber(std::move(socket_), std::move(slot_), services_.stream,
                                                            early_);
                        serve_websocket_controller(std::move(socket_), std::move(slot_), services_.control, early_);
                      });
    return std::nullopt;
  }

  void respond(HttpResponse response) {
    if (!allowed_origin_.empty()) response.headers["Access-Control-Allow-Origin"] = allowed_origin_;
    head_ = response.head();
    if (request_.method != "HEAD") body_ = std::move(response.body);
    asio::async_write(socket_, std::array{asio::buffer(head_), asio::buffer(body_)},
                      [self = shared_from_this()](const asio::error_code& failure, std::size_t) {
                        if (failure) return;
                        self->download_slot_.reset();
                        self->close_after(kTimeToHangUp);
                        drain(self->socket_, self);
                      });
  }

  void close_after(std::chrono::seconds delay) { close_later(socket_, timer_, delay, weak_from_this()); }

  tcp::socket socket_;
  asio::steady_timer timer_;
  std::shared_ptr<const void> slot_;
  std::shared_ptr<const void> download_slot_;
  WebServices& services_;
  std::array<char, 4096> chunk_{};
  HttpReader reader_;
  HttpRequest request_;
  std::string early_;
  std::string allowed_origin_;
  std::string head_;
  std::string body_;
};

WebServer::WebServer(asio::io_context& io, const WebConfig& config, ControlServices& control,
                     const StreamServer& stream_server, const std::optional<std::string>& stream_token)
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
  asking_.remove_if([](const auto& exchange) {
    const std::shared_ptr<HttpExchange> alive = exchange.lock();
    return !alive || !alive->is_asking();
  });
  std::shared_ptr<const void> slot = services_.connections.take();
  if (!slot && !asking_.empty()) {  // Silent connections must not make a healthy show fail its health check.
    slot = asking_.front().lock()->evict();
    asking_.pop_front();
  }
  if (slot) {
    const auto exchange = std::make_shared<HttpExchange>(std::move(socket), std::move(slot), services_);
    asking_.push_back(exchange);
    return exchange->start();
  }
  const HttpResponse refusal = HttpResponse::refusal(503, "limit", "the web port has its limit of connections");
  turn_away(std::move(socket), asio::buffer(refusal.head() + refusal.body));
}

}  // namespace mocapd
