#include "stream/tcp_subscriber.hpp"

#include <utility>

#include <boost/asio/read.hpp>
#include <fmt/format.h>

#include "net/asio.hpp"
#include "support/log.hpp"

namespace mocapd {
namespace {

using asio::ip::tcp;

constexpr std::chrono::seconds kTimeToSubscribe(10);
constexpr std::chrono::milliseconds kTimeToSayGoodbye(200);

/// Reads size-prefixed messages, back to back.
class TcpSubscriber : public Subscriber {
 public:
  using Subscriber::Subscriber;

 private:
  void read() override {
    message_.resize(kSizePrefixBytes);
    fill_from(0, &TcpSubscriber::read_body);
  }

  void fill_from(std::size_t offset, void (TcpSubscriber::*then)()) {
    asio::async_read(socket(), asio::buffer(message_) + offset,
                     [this, self = shared_from_this(), then](const NetError& failure, std::size_t) {
                       if (!is_open()) return;
                       if (failure) return close();
                       (this->*then)();
                     });
  }

  void read_body() {
    const std::size_t size = kSizePrefixBytes + flatbuffers::GetPrefixedSize(message_.data());
    if (size > kMostClientMessageBytes) {
      return refuse(
          fmt::format("this is mocapd's stream port, which takes size-prefixed FlatBuffers of up to {} bytes; JSON "
                      "goes to the control port",
                      kMostClientMessageBytes));
    }
    message_.resize(size);
    fill_from(kSizePrefixBytes, &TcpSubscriber::finish);
  }

  void finish() {
    if (handle(message_)) read();
  }

  std::vector<std::uint8_t> message_;
};

}  // namespace

Subscriber::Subscriber(Transport transport, tcp::socket socket, ConnectionSlot slot, const StreamServices& services)
    : line_(std::make_shared<Line>(Line{std::move(socket), std::move(slot)})),
      timer_(line_->socket.get_executor()),
      services_(services),
      outlet_(std::make_shared<TcpOutlet>(transport, peer_of(line_->socket), line_->socket.native_handle(), line_,
                                          services.broadcaster.subscriptions()->usual_message_bytes())),
      id_(services.broadcaster.subscriptions()->add(outlet_)) {}

void Subscriber::start() {
  log::debug("{} connected to the stream over {}", outlet_->address(), name_of(outlet_->transport()));
  close_after(kTimeToSubscribe);
  read();
}

bool Subscriber::handle(Bytes message) {
  const wire::Message* verified = verified_message(message);
  if (!verified) {
    refuse("the message is not a valid size-prefixed mocapd Message");
    return false;
  }
  const auto reply = [this](std::vector<std::uint8_t> bytes) { outlet_->reply(std::move(bytes)); };
  if (answer(*verified, services_, id_, reply)) timer_.cancel();
  return true;
}

void Subscriber::refuse(const std::string& reason) {
  log::debug("{} is refused: {}", outlet_->address(), reason);
  outlet_->reply(encode_error(wire::ErrorCode::Malformed, reason, services_.broadcaster.context().run_id));
  close_soon();
}

void Subscriber::close_soon() {
  services_.broadcaster.subscriptions()->subscribe(id_, std::nullopt);
  close_after(kTimeToSayGoodbye);
}

void Subscriber::close_after(std::chrono::milliseconds delay) {
  timer_.expires_after(delay);
  timer_.async_wait([self = shared_from_this()](const NetError& cancelled) {
    if (!cancelled) self->close();
  });
}

void Subscriber::close() {
  if (!std::exchange(open_, false)) return;
  log::debug("{} left the stream", outlet_->address());
  NetError ignored;
  socket().shutdown(tcp::socket::shutdown_both, ignored);
  socket().cancel(ignored);
  timer_.cancel();
  services_.broadcaster.subscriptions()->remove(id_);
}

void serve_tcp_subscriber(tcp::socket socket, ConnectionSlot slot, const StreamServices& services) {
  std::make_shared<TcpSubscriber>(Transport::Tcp, std::move(socket), std::move(slot), services)->start();
}

}  // namespace mocapd
