#include "web/websocket.hpp"

#include <boost/asio/post.hpp>
#include <boost/beast/core/bind_handler.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

namespace mocapd {

namespace beast = boost::beast;
namespace websocket = beast::websocket;

namespace websocket_detail {

/// What Beast reads from and writes to: the socket, but for the bytes that came early and the frames that are diverted.
struct SocketLayer {
  using executor_type = asio::ip::tcp::socket::executor_type;  // NOLINT(readability-identifier-naming)

  asio::ip::tcp::socket& socket;
  std::string early;
  WebSocket::FrameSink sink;

  executor_type get_executor() { return socket.get_executor(); }

  template <class Handler, class... Results>
  void finish(Handler&& handler, Results... results) {
    asio::post(get_executor(), beast::bind_front_handler(std::forward<Handler>(handler), NetError(), results...));
  }

  template <class Buffers, class Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {
    if (early.empty()) return socket.async_read_some(buffers, std::forward<Handler>(handler));
    const std::size_t size = asio::buffer_copy(buffers, asio::buffer(early));
    early.erase(0, size);
    finish(std::forward<Handler>(handler), size);
  }

  template <class Buffers, class Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {
    if (!sink) return socket.async_write_some(buffers, std::forward<Handler>(handler));
    constexpr std::uint8_t kClosingFrame = 0x88;
    std::vector<std::uint8_t> frame(asio::buffer_size(buffers));
    const std::size_t size = asio::buffer_copy(asio::buffer(frame), buffers);
    const bool is_last = size > 0 && frame[0] == kClosingFrame;
    sink(std::move(frame), is_last);
    finish(std::forward<Handler>(handler), size);
  }
};

// Beast finds these two by their names. The socket's owner closes it, once the last frame has had time to leave.

template <class Handler>
void async_teardown(beast::role_type /*role*/, SocketLayer& layer, Handler&& handler) {
  layer.finish(std::forward<Handler>(handler));
}

inline void beast_close_socket(SocketLayer& /*layer*/) {}

}  // namespace websocket_detail

using websocket_detail::SocketLayer;

struct WebSocket::Stream {
  websocket::stream<SocketLayer, false> frames;
  beast::flat_buffer message;
};

void check_upgrade(const HttpRequest& request) {
  constexpr std::size_t kKeyLength = 24;
  if (websocket::is_upgrade(request.message) && request.header(http::field::sec_websocket_version) == "13" &&
      request.header(http::field::sec_websocket_key).size() == kKeyLength) {
    return;
  }
  throw HttpRefusal(http::status::upgrade_required, "invalid_request",
                    request.path + " takes a WebSocket, of version 13");
}

WebSocket::WebSocket(asio::ip::tcp::socket& socket, std::string early, Kind kind, std::size_t longest_message)
    : stream_(new Stream{websocket::stream<SocketLayer, false>(SocketLayer{socket, std::move(early)})}), kind_(kind) {
  stream_->frames.text(kind == Kind::Text);
  stream_->frames.auto_fragment(false);
  stream_->frames.read_message_max(longest_message);
  stream_->frames.set_option(websocket::stream_base::decorator(
      [](websocket::response_type& response) { response.set(http::field::server, "mocapd"); }));
}

WebSocket::~WebSocket() = default;

void WebSocket::accept(const HttpRequest& request, Done done) {
  stream_->frames.async_accept(request.message, std::move(done));
}

void WebSocket::divert_frames(FrameSink sink) { stream_->frames.next_layer().sink = std::move(sink); }

void WebSocket::read(std::function<void(std::optional<std::string> message)> then) {
  stream_->frames.async_read(stream_->message, [this, then = std::move(then)](const NetError& failure, std::size_t) {
    std::string message = beast::buffers_to_string(std::exchange(stream_->message, {}).data());
    if (failure) return then(std::nullopt);
    if (stream_->frames.got_text() == (kind_ == Kind::Text)) return then(std::move(message));

    // The owner is not kept waiting for the client's own closing frame, which may never come.
    stream_->frames.async_close(websocket::close_code::unknown_data, Done([keeps_owner = then](const NetError&) {}));
    then(std::nullopt);
  });
}

void WebSocket::write(const std::string& message, Done done) {
  stream_->frames.async_write(asio::buffer(message),
                              [done = std::move(done)](const NetError& failure, std::size_t) { done(failure); });
}

void WebSocket::close_for_fault(Done done) {
  stream_->frames.async_close(websocket::close_code::policy_error, std::move(done));
}

}  // namespace mocapd
