#include "web/websocket_clients.hpp"

#include <utility>

#include "control/control_connection.hpp"
#include "stream/tcp_subscriber.hpp"
#include "web/websocket.hpp"

namespace mocapd {
namespace {

using asio::ip::tcp;

class WebSubscriber : public Subscriber {
 public:
  WebSubscriber(tcp::socket socket, std::shared_ptr<const void> slot, const StreamServices& services,
                std::string_view early)
      : Subscriber(Transport::WebSocket, std::move(socket), std::move(slot), services) {
    websocket_.feed(early);
  }

 private:
  void read() override {
    while (const std::optional<std::string> message = websocket_.next_message()) {
      if (handle(std::vector<std::uint8_t>(message->begin(), message->end()))) continue;
      websocket_.close_for_fault();
      break;
    }
    if (websocket_.is_closed()) close_soon();
    if (const std::string output = websocket_.take_output(); !output.empty()) {
      outlet().reply_framed({output.begin(), output.end()}, websocket_.is_closed());
    }
    if (websocket_.is_closed()) return;
    socket().async_read_some(asio::buffer(chunk_),
                             [this, self = shared_from_this()](const asio::error_code& failure, std::size_t size) {
                               if (failure || !is_open()) return close();
                               websocket_.feed({chunk_.data(), size});
                               read();
                             });
  }

  WebSocket websocket_{WebSocket::Kind::Binary, kMostClientMessageBytes};
  std::array<char, 512> chunk_{};
};

class WebControlConnection : public ControlConnection {
 public:
  WebControlConnection(tcp::socket socket, std::shared_ptr<const void> slot, ControlServices& services,
                       std::string_view early)
      : ControlConnection(std::move(socket), std::move(slot), services) {
    websocket_.feed(early);
  }

 private:
  std::string framed(const std::string& text) override { return websocket_.frame(text); }

  void listen() override {
    if (std::optional<std::string> line = websocket_.next_message()) return run(std::move(*line));
    std::string output = websocket_.take_output();
    if (websocket_.is_closed()) return dismiss(std::move(output));
    if (!output.empty()) return send_then_listen(std::move(output));
    socket().async_read_some(asio::buffer(chunk_),
                             [this, self = shared_from_this()](const asio::error_code& failure, std::size_t size) {
                               if (failure) return;
                               websocket_.feed({chunk_.data(), size});
                               listen();
                             });
  }

  WebSocket websocket_{WebSocket::Kind::Text, kLongestControlLine};
  std::array<char, 16384> chunk_{};
};

}  // namespace

void serve_websocket_subscriber(tcp::socket socket, std::shared_ptr<const void> slot, const StreamServices& services,
                                std::string_view early) {
  std::make_shared<WebSubscriber>(std::move(socket), std::move(slot), services, early)->start();
}

void serve_websocket_controller(tcp::socket socket, std::shared_ptr<const void> slot, ControlServices& services,
                                std::string_view early) {
  std::make_shared<WebControlConnection>(std::move(socket), std::move(slot), services, early)->start();
}

}  // namespace mocapd
