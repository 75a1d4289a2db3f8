#include "stream/udp_port.hpp"

#include <utility>

#include <fmt/core.h>

#include "stream/listener.hpp"
#include "stream/udp_outlet.hpp"
#include "support/log.hpp"

namespace mocapd {
namespace {

constexpr std::chrono::minutes kCookiePeriod(5);
constexpr std::chrono::milliseconds kSweepPeriod(500);

/// One tick's datagrams for every subscriber are queued at once. The kernel caps this at net.core.wmem_max.
constexpr int kSocketBufferBytes = 4 << 20;

}  // namespace

UdpPort::UdpPort(asio::ip::udp::socket socket, const StreamDesk& desk)
    : socket_(std::move(socket)), timer_(socket_.get_executor()), desk_(desk), broadcaster_(desk.broadcaster) {
  socket_.non_blocking(true);
  socket_.set_option(asio::socket_base::send_buffer_size(kSocketBufferBytes));
  socket_.set_option(asio::socket_base::receive_buffer_size(kSocketBufferBytes));
  receive();
  end_lapsed_leases();
}

void UdpPort::receive() {
  socket_.async_receive_from(asio::buffer(datagram_), sender_,
                             [this](const asio::error_code& failure, std::size_t size) {
                               if (failure == asio::error::operation_aborted) return;
                               if (!failure) handle({datagram_.data(), size});
                               receive();
                             });
}

std::uint64_t UdpPort::cookie_for_sender(std::int64_t periods_ago) const {
  const std::int64_t period = broadcaster_.clock().now() / kCookiePeriod - periods_ago;
  const std::string text = fmt::format("{} {}", to_string(sender_.address(), sender_.port()), period);
  return signer_.sign(std::as_bytes(std::span(text)));
}

void UdpPort::handle(Bytes datagram) {
  const wire::Message* message = verified_message(datagram);
  const std::optional<std::uint64_t> cookie = message ? cookie_of(*message) : std::nullopt;
  if (!cookie) return;
  const std::uint64_t current = cookie_for_sender(0);
  if (*cookie == current || *cookie == cookie_for_sender(1)) return handle_proven(*message);
  if (const std::vector<std::uint8_t> challenge = encode_challenge(current); challenge.size() <= datagram.size()) {
    send(challenge);
  }
}

void UdpPort::handle_proven(const wire::Message& message) {
  const auto reply = [this](const std::vector<std::uint8_t>& bytes) { send(bytes); };
  auto lease = leases_.find(sender_);
  if (lease == leases_.end()) {
    if (!answer(message, desk_, std::nullopt, reply)) return;
    if (broadcaster_.audience()->is_full()) return send(encode_full_house(broadcaster_, Audience::kMostSubscribers));
    const std::string name = to_string(sender_.address(), sender_.port());
    log::debug("{} subscribed over UDP", name);
    const UdpPeer peer(socket_.native_handle(), sender_.data(), sender_.size());
    const SubscriberId id =
        broadcaster_.audience()->admit(std::make_shared<UdpOutlet>(Transport::Udp, name, peer, nullptr));
    lease = leases_.emplace(sender_, Lease{id}).first;
  }
  if (answer(message, desk_, lease->second.id, reply)) lease->second.ends = broadcaster_.clock().now() + kUdpLapse;
}

void UdpPort::send(const std::vector<std::uint8_t>& message) {
  asio::error_code ignored;  // A reply that is lost here is asked for again, like one that is lost on the way.
  socket_.send_to(asio::buffer(message), sender_, 0, ignored);
}

void UdpPort::end_lapsed_leases() {
  const Clock::Time now = broadcaster_.clock().now();
  std::erase_if(leases_, [&](const auto& entry) {
    if (entry.second.ends > now) return false;
    log::debug("the UDP subscription of {} lapsed", to_string(entry.first.address(), entry.first.port()));
    broadcaster_.audience()->dismiss(entry.second.id);
    return true;
  });
  timer_.expires_after(kSweepPeriod);
  timer_.async_wait([this](const asio::error_code& cancelled) {
    if (!cancelled) end_lapsed_leases();
  });
}

}  // namespace mocapd
