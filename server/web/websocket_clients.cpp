#include "web/websocket_clients.hpp"

#include <utility>

#include "control/control_connection.hpp"
#include "stream/tcp_subscriber.hpp"
#include "web/websocket.hpp"

namespace mocapd {
namespace {

/// The tick thread is the only writer to its socket, so the WebSocket's own frames go by way of the outlet.
class WebSubscriber : public Subscriber {
 public:
  WebSubscriber(Upgrade& upgrade, const StreamServices& services)
      : Subscriber(Transport::WebSocket, std::move(upgrade.socket), std::move(upgrade.slot), services),
        websocket_(socket(), std::move(upgrade.early), WebSocket::Kind::Binary, kMostClientMessageBytes) {}

  void accept(const HttpRequest& request) {
    websocket_.accept(request, [this, self = shared_from_this()](const NetError& failure) {
      if (failure) return close();
      websocket_.divert_frames(
          [this](std::vector<std::uint8_t> frame, bool is_last) { outlet().reply_framed(std::move(frame), is_last); });
      start();
    });
  }

 private:
  void read() override {
    websocket_.read([this, self = shared_from_this()](const std::optional<std::string>& message) {
      if (!is_open()) return;
      if (!message) return close_soon();
      if (handle(std::vector<std::uint8_t>(message->begin(), message->end()))) return read();
      websocket_.close_for_fault([self](const NetError&) {});
    });
  }

  WebSocket websocket_;
};

class WebControlConnection : public ControlConnection {
 public:
  WebControlConnection(Upgrade& upgrade, ControlServices& services)
      : ControlConnection(Framing::Messages, std::move(upgrade.socket), std::move(upgrade.slot), services),
        websocket_(socket(), std::move(upgrade.early), WebSocket::Kind::Text, kLongestControlLine) {}

  void accept(const HttpRequest& request) {
    websocket_.accept(request, [this, self = shared_from_this()](const NetError& failure) {
      if (!failure) start();
    });
  }

 private:
  void listen() override {
    websocket_.read([this, self = shared_from_this()](std::optional<std::string> line) {
      line ? run(std::move(*line)) : dismiss({});
    });
  }

  void write(const std::string& bytes, Written done) override { websocket_.write(bytes, std::move(done)); }

  WebSocket websocket_;
};

}  // namespace

void serve_websocket_subscriber(Upgrade upgrade, const StreamServices& services) {
  std::make_shared<WebSubscriber>(upgrade, services)->accept(upgrade.request);
}

void serve_websocket_controller(Upgrade upgrade, ControlServices& services, ConnectionLimit& limit) {
  const auto connection = std::make_shared<WebControlConnection>(upgrade, services);
  limit.note_silent(connection);
  connection->accept(upgrade.request);
}

}  // namespace mocapd
