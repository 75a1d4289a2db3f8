#include "stream/udp_port.hpp"

#include <utility>

#include <fmt/format.h>

#include "net/listener.hpp"
#include "stream/udp_outlet.hpp"
#include "support/log.hpp"

namespace mocapd {
namespace {

constexpr std::chrono::minutes kCookiePeriod(5);
constexpr std::chrono::milliseconds kSweepPeriod(500);

void send_back(const UdpSockets::Arrival& arrival, const std::vector<std::uint8_t>& message) {
  NetError ignored;  // A reply that is lost here is asked for again, like one that is lost on the way.
  arrival.socket.send_to(asio::buffer(message), arrival.sender, 0, ignored);
}

}  // namespace

UdpPort::UdpPort(asio::ip::udp::socket socket, const StreamServices& services)
    : timer_(socket.get_executor()),
      services_(services),
      broadcaster_(services.broadcaster),
      sockets_(std::move(socket), [this](const UdpSockets::Arrival& arrival) { handle(arrival); }) {
  end_lapsed_leases();
}

std::uint64_t UdpPort::cookie_for(const asio::ip::udp::endpoint& sender, std::int64_t periods_ago) const {
  const std::int64_t period = broadcaster_.clock().now() / kCookiePeriod - periods_ago;
  const std::string text = fmt::format("{} {}", to_string(sender.address(), sender.port()), period);
  return signer_.sign(std::as_bytes(std::span(text)));
}

void UdpPort::handle(const UdpSockets::Arrival& arrival) {
  const wire::Message* message = verified_message(arrival.datagram);
  const std::optional<std::uint64_t> cookie = message ? cookie_of(*message) : std::nullopt;
  if (!cookie) return;
  const std::uint64_t current = cookie_for(arrival.sender, 0);
  if (*cookie == current || *cookie == cookie_for(arrival.sender, 1)) return handle_proven(*message, arrival);
  const std::vector<std::uint8_t> challenge = encode_challenge(current);
  if (challenge.size() <= arrival.datagram.size()) send_back(arrival, challenge);
}

void UdpPort::handle_proven(const wire::Message& message, const UdpSockets::Arrival& arrival) {
  const auto reply = [&](const std::vector<std::uint8_t>& bytes) { send_back(arrival, bytes); };
  const asio::ip::udp::endpoint& sender = arrival.sender;
  auto lease = leases_.find(sender);
  if (lease == leases_.end()) {
    if (!answer(message, services_, std::nullopt, reply)) return;
    if (broadcaster_.subscriptions()->is_full()) {
      return reply(encode_limit_reached(broadcaster_, Subscriptions::kMostSubscribers));
    }
    const std::string name = to_string(sender.address(), sender.port());
    log::debug("{} subscribed over UDP", name);
    const UdpPeer peer(arrival.socket.native_handle(), sender.data(), sender.size());
    const SubscriberId id =
        broadcaster_.subscriptions()->add(std::make_shared<UdpOutlet>(Transport::Udp, name, peer, nullptr));
    lease = leases_.emplace(sender, Lease{id}).first;
  }
  if (answer(message, services_, lease->second.id, reply)) lease->second.ends = broadcaster_.clock().now() + kUdpLapse;
}

void UdpPort::end_lapsed_leases() {
  const Clock::Time now = broadcaster_.clock().now();
  std::erase_if(leases_, [&](const auto& entry) {
    if (entry.second.ends > now) return false;
    log::debug("the UDP subscription of {} lapsed", to_string(entry.first.address(), entry.first.port()));
    broadcaster_.subscriptions()->remove(entry.second.id);
    return true;
  });
  timer_.expires_after(kSweepPeriod);
  timer_.async_wait([this](const NetError& cancelled) {
    if (!cancelled) end_lapsed_leases();
  });
}

}  // namespace mocapd
