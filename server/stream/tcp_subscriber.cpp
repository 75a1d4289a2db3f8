#include "stream/tcp_subscriber.hpp"

#include <algorithm>
#include <utility>

#include <asio/read.hpp>
#include <asio/steady_timer.hpp>
#include <fmt/core.h>

#include "stream/listener.hpp"
#include "stream/requests.hpp"
#include "support/log.hpp"

namespace mocapd {
namespace {

using asio::ip::tcp;

constexpr std::chrono::seconds kTimeToSubscribe(10);
constexpr std::chrono::milliseconds kTimeToSayGoodbye(200);

/// Room for the largest frame of any character, so that the tick thread need not allocate for a reader that stalls.
std::size_t usual_message_bytes(const Cast& cast) {
  std::size_t joints = 0;
  for (const auto& character : cast) joints = std::max(joints, character->body ? character->body->skeleton.size() : 0);
  return 512 + joints * 9 * sizeof(float);
}

/// The reading half of a connection. Its TcpOutlet is the writing half.
class TcpSubscriber : public std::enable_shared_from_this<TcpSubscriber> {
 public:
  TcpSubscriber(tcp::socket socket, Broadcaster& broadcaster, std::function<void()> on_change)
      : socket_(std::make_shared<tcp::socket>(std::move(socket))),
        timer_(socket_->get_executor()),
        broadcaster_(broadcaster),
        on_change_(std::move(on_change)),
        outlet_(
            std::make_shared<TcpOutlet>(socket_->native_handle(), socket_, usual_message_bytes(broadcaster.cast()))),
        id_(broadcaster.audience().admit(outlet_)) {
    asio::error_code ignored;
    const tcp::endpoint peer = socket_->remote_endpoint(ignored);
    name_ = to_string(peer.address(), peer.port());
  }

  void start() {
    log::debug("{} connected to the stream over TCP", name_);
    on_change_();
    close_after(kTimeToSubscribe);
    read_size();
  }

 private:
  template <class Then>
  void read(std::size_t offset, Then then) {
    asio::async_read(*socket_, asio::buffer(message_) + offset,
                     [self = shared_from_this(), then](const asio::error_code& failure, std::size_t) {
                       if (!self->open_) return;
                       if (failure) return self->close();
                       std::invoke(then, *self);
                     });
  }

  void read_size() {
    message_.resize(kSizePrefixBytes);
    read(0, &TcpSubscriber::read_body);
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
    read(kSizePrefixBytes, &TcpSubscriber::handle);
  }

  void handle() {
    const wire::Message* message = verified_message(message_);
    if (!message) return refuse("the message is not a valid size-prefixed mocapd Message");
    Answer result = answer(*message, broadcaster_, id_);
    if (!result.reply.empty()) outlet_->reply(std::move(result.reply));
    if (result.subscribed) timer_.cancel();
    on_change_();
    read_size();
  }

  void refuse(const std::string& reason) {
    log::debug("{} is refused: {}", name_, reason);
    broadcaster_.audience().subscribe(id_, std::nullopt);
    outlet_->reply(encode_error(wire::ErrorCode::Malformed, reason, broadcaster_.context().run_id));
    on_change_();
    close_after(kTimeToSayGoodbye);
  }

  void close_after(std::chrono::milliseconds delay) {
    timer_.expires_after(delay);
    timer_.async_wait([self = shared_from_this()](const asio::error_code& cancelled) {
      if (!cancelled) self->close();
    });
  }

  /// The socket itself closes when the tick thread has let go of the outlet.
  void close() {
    if (!std::exchange(open_, false)) return;
    log::debug("{} left the stream", name_);
    asio::error_code ignored;
    socket_->shutdown(tcp::socket::shutdown_both, ignored);
    socket_->cancel(ignored);
    timer_.cancel();
    broadcaster_.audience().dismiss(id_);
    on_change_();
  }

  std::shared_ptr<tcp::socket> socket_;
  asio::steady_timer timer_;
  Broadcaster& broadcaster_;
  std::function<void()> on_change_;
  std::shared_ptr<TcpOutlet> outlet_;
  SubscriberId id_;
  std::string name_;
  std::vector<std::uint8_t> message_;
  bool open_ = true;
};

}  // namespace

void serve_tcp_subscriber(tcp::socket socket, Broadcaster& broadcaster, std::function<void()> on_change) {
  if (!broadcaster.audience().is_full()) {
    return std::make_shared<TcpSubscriber>(std::move(socket), broadcaster, std::move(on_change))->start();
  }
  asio::error_code ignored;
  socket.non_blocking(true, ignored);
  socket.write_some(asio::buffer(encode_full_house(broadcaster)), ignored);
}

}  // namespace mocapd
