#include "web/http_exchange.hpp"

#include <boost/asio/post.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/write.hpp>

#include "web/downloads.hpp"
#include "web/gate.hpp"
#include "web/metrics.hpp"
#include "web/page.hpp"
#include "web/upload_reader.hpp"
#include "web/websocket.hpp"
#include "web/websocket_clients.hpp"

namespace mocapd {

namespace {

constexpr std::uint32_t kLongestHead = std::uint32_t{16} << 10U;
constexpr std::chrono::seconds kTimeToAsk(10);
constexpr std::chrono::seconds kTimeToRead(120);
constexpr std::chrono::seconds kTimeToHangUp(1);

ConnectionSlot slot_or_refusal(ConnectionSlot slot, std::string_view what) {
  if (!slot) {
    throw HttpRefusal(http::status::service_unavailable, "limit", fmt::format("the server has its limit of {}", what));
  }
  return slot;
}

/// One request and its answer.
class HttpExchange : public Evictable, public UploadConnection, public std::enable_shared_from_this<HttpExchange> {
 public:
  HttpExchange(asio::ip::tcp::socket socket, ConnectionSlot slot, WebServices& services)
      : socket_(std::move(socket)), timer_(socket_.get_executor()), slot_(std::move(slot)), services_(services) {}

  void start() {
    close_after(kTimeToAsk);
    parser_.header_limit(kLongestHead);
    parser_.body_limit(std::numeric_limits<std::uint64_t>::max());  // An upload has a limit of its own.
    http::async_read_header(socket_, buffer_, parser_,
                            [self = shared_from_this()](const NetError& failure, std::size_t) {
                              if (!self->slot_) return;
                              if (auto response = or_refusal([&] { return self->take_request(failure); })) {
                                self->respond(std::move(*response));
                              }
                            });
  }

  bool is_silent() const override { return !has_asked_; }

  ConnectionSlot evict() override {
    NetError ignored;
    socket_.close(ignored);
    return std::move(slot_);
  }

 private:
  /// Nothing if the answer comes later, or there is nobody to answer.
  std::optional<HttpResponse> take_request(const NetError& failure) {
    has_asked_ = true;
    if (failure == http::error::header_limit || failure == http::error::buffer_overflow) {
      throw HttpRefusal(http::status::request_header_fields_too_large, "limit",
                        fmt::format("the request's head is over the limit of {} bytes", kLongestHead));
    }
    const bool is_malformed = failure.category() == make_error_code(http::error::bad_method).category() &&
                              failure != http::error::end_of_stream && failure != http::error::partial_message;
    if (is_malformed) {
      throw HttpRefusal(http::status::bad_request, "invalid_request",
                        "this is mocapd's web port, which takes HTTP/1.1 and WebSocket");
    }
    if (failure) return std::nullopt;

    request_.message = parser_.get();
    request_.read_target();
    close_after(kTimeToRead);
    return route();
  }

  std::optional<HttpResponse> route() {
    const std::string& path = request_.path;
    const std::optional<std::string>& token = services_.control.token;
    const Broadcaster& broadcaster = services_.control.show.broadcaster;

    // Monitors know the server by names of their own.
    // Another site learns nothing from /healthz, and lacks the token for /metrics.
    if (path != "/healthz" && !(path == "/metrics" && token)) check_host(request_, services_.config);
    check_origin(request_, services_.config);
    allowed_origin_ = request_.header(http::field::origin);

    const http::verb method = request_.message.method();
    if (method == http::verb::options) {
      HttpResponse response = make_response(kPlainText, {});
      response.set(http::field::access_control_allow_headers, "Authorization, Content-Type");
      response.set(http::field::access_control_allow_methods, "GET, HEAD, PUT");
      return response;
    }
    if (method == http::verb::put && path == "/api/clip") {
      check_token(request_, token);
      read_upload(shared_from_this(), request_, std::move(parser_), services_.control.show);
      return std::nullopt;
    }
    if (method != http::verb::get && method != http::verb::head) {
      throw HttpRefusal(http::status::method_not_allowed, "invalid_request",
                        "the web port takes only GET, and PUT for /api/clip");
    }
    if (path == "/healthz") return health(broadcaster.context(), broadcaster.stats(), broadcaster.clock().now());
    if (path == "/stream" || path == "/control") return upgrade();
    if (path != "/metrics" && !path.starts_with("/api/")) return page_file(request_);
    check_token(request_, token);
    if (path == "/metrics") return metrics(services_.control);
    return start_download();
  }

  std::nullopt_t start_download() {
    Show& show = services_.control.show;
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
    check_upgrade(request_);
    const bool is_stream = request_.path == "/stream";
    ConnectionSlot slot = is_stream ? slot_or_refusal(services_.stream_server.take_slot(), "subscribers")
                                    : slot_or_refusal(services_.controllers.take(), "control connections");
    Upgrade granted{std::move(socket_), std::move(slot), std::move(request_),
                    boost::beast::buffers_to_string(buffer_.data())};
    if (is_stream) {
      serve_websocket_subscriber(std::move(granted), services_.stream);
    } else {
      serve_websocket_controller(std::move(granted), services_.control, services_.controllers);
    }
    return std::nullopt;
  }

  asio::ip::tcp::socket& socket() override { return socket_; }
  boost::beast::flat_buffer& buffer() override { return buffer_; }

  void respond(HttpResponse response) override {
    response_ = std::move(response);
    if (!allowed_origin_.empty()) response_.set(http::field::access_control_allow_origin, allowed_origin_);
    if (request_.message.method() == http::verb::head) response_.body().clear();  // Its length has been set.
    http::async_write(socket_, response_, [self = shared_from_this()](const NetError& failure, std::size_t) {
      if (failure) return;
      self->download_slot_.reset();
      self->close_after(kTimeToHangUp);
      drain(self->socket_, self);
    });
  }

  void close_after(std::chrono::seconds delay) override { close_later(socket_, timer_, delay, weak_from_this()); }

  asio::ip::tcp::socket socket_;
  asio::steady_timer timer_;
  ConnectionSlot slot_;
  ConnectionSlot download_slot_;
  WebServices& services_;
  boost::beast::flat_buffer buffer_{kLongestHead};
  http::request_parser<http::empty_body> parser_;
  bool has_asked_ = false;
  HttpRequest request_;
  std::string allowed_origin_;
  HttpResponse response_;
};

}  // namespace

void serve_http(asio::ip::tcp::socket socket, ConnectionSlot slot, WebServices& services) {
  const auto exchange = std::make_shared<HttpExchange>(std::move(socket), std::move(slot), services);
  services.connections.note_silent(exchange);
  exchange->start();
}

}  // namespace mocapd
