#include "outputs/natnet/natnet_port.hpp"

#include <boost/endian/conversion.hpp>

#include "support/log.hpp"
#include "support/worker_pool.hpp"

namespace mocapd {
namespace {

constexpr std::chrono::seconds kClientLapse(30);
constexpr std::chrono::milliseconds kFirstTickPoll(5);
constexpr int kMostFirstTickPolls = 100;  ///< An epoch may put the first tick far off.

constexpr std::string_view kServerName = "mocapd";
constexpr std::size_t kServerNameBytes = 256;
constexpr std::array<std::uint8_t, 4> kServerVersion = {MOCAPD_VERSION_NUMBERS, 0};
constexpr std::array<std::uint8_t, 4> kNatNetVersion = {3, 1, 0, 0};

}  // namespace

NatNetPort::NatNetPort(const Address& address, AllowList allowed, const std::string& section, NatNetDataChannel data,
                       std::shared_ptr<NatNetHandover> handover, const Clock& clock)
    : socket_(open_udp_port(io_, address, section, PortSharing::Exclusive)),
      name_(to_string(socket_.local_endpoint().address(), socket_.local_endpoint().port())),
      allowed_(std::move(allowed)),
      data_(std::move(data)),
      handover_(std::move(handover)),
      clock_(clock) {
  socket_.non_blocking(true);
  receive_after_first_tick(kMostFirstTickPolls);
  thread_ = std::jthread([this] {
    work_in_background("mocapd-natnet", 0);
    io_.run();
  });
}

/// Many clients ask for the descriptions only once, and there are none until a tick has shown who is on the stage.
void NatNetPort::receive_after_first_tick(int polls_left) {
  timer_.expires_after(kFirstTickPoll);
  timer_.async_wait([this, polls_left](const NetError&) {
    std::unique_lock lock(handover_->mutex);
    if (!handover_->has_ticked && polls_left > 0) return receive_after_first_tick(polls_left - 1);
    lock.unlock();
    receive();
    check_every_second();
  });
}

void NatNetPort::receive() {
  socket_.async_receive_from(asio::buffer(datagram_), sender_, [this](const NetError& failure, std::size_t size) {
    if (failure == asio::error::operation_aborted) return;
    if (!failure) take({datagram_.data(), size});
    receive();
  });
}

void NatNetPort::take(Bytes datagram) {
  if (!allowed_.has(sender_.address())) {
    return log::warning("NatNet on {} ignores {}, which is not in its allow", name_, sender_.address().to_string());
  }
  if (datagram.size() < NatNetWriter::kHeadBytes) {
    return log::warning("NatNet on {} ignores a datagram from {} that is too short to be a message", name_,
                        sender_.address().to_string());
  }
  const auto message = static_cast<NatNetMessage>(boost::endian::load_little_u16(datagram.data()));
  if (message == NatNetMessage::Disconnect) {
    if (clients_.erase(sender_) > 0) publish_clients();
    return;
  }
  // The answer goes first, since a client cannot read frames until it knows the version.
  answer(message, datagram.subspan(NatNetWriter::kHeadBytes));
  if (message == NatNetMessage::Connect || message == NatNetMessage::KeepAlive || clients_.contains(sender_)) {
    keep_client(message);
  }
}

void NatNetPort::answer(NatNetMessage message, Bytes payload) {
  switch (message) {
    case NatNetMessage::KeepAlive:
      return;
    case NatNetMessage::Connect:
    case NatNetMessage::Discover:
      write_server_info();
      break;
    case NatNetMessage::Describe: {
      const std::scoped_lock lock(handover_->mutex);
      reply_ = handover_->descriptions;
      break;
    }
    case NatNetMessage::Echo:
      reply_.begin(NatNetMessage::EchoReply);
      reply_.add<std::uint64_t>(payload.size() < 8 ? 0 : boost::endian::load_little_u64(payload.data()));
      reply_.add<std::uint64_t>(static_cast<std::uint64_t>(clock_.now().count()));
      break;
    case NatNetMessage::Request:
    case NatNetMessage::RequestFrame:
      reply_.begin(NatNetMessage::Unrecognized);
      break;
    default:  // Answering what may itself be an answer could start an exchange that never ends.
      return log::warning("NatNet on {} ignores a message of type {} from {}", name_, static_cast<int>(message),
                          sender_.address().to_string());
  }
  NetError ignored;
  const Bytes reply = reply_.finish();
  socket_.send_to(asio::buffer(reply.data(), reply.size()), sender_, 0, ignored);
}

void NatNetPort::write_server_info() {
  reply_.begin(NatNetMessage::ServerInfo);
  reply_.add_text(kServerName);
  reply_.add_zeros(kServerNameBytes - kServerName.size() - 1);
  reply_.add_bytes(kServerVersion);
  reply_.add_bytes(kNatNetVersion);
  reply_.add<std::uint64_t>(Clock::Time::period::den);  // The clock's counts a second.
  reply_.add<std::uint16_t>(data_.port);
  reply_.add<std::uint8_t>(data_.group ? 1 : 0);
  reply_.add_bytes(data_.group.value_or(asio::ip::address_v4()).to_bytes());
}

void NatNetPort::keep_client(NatNetMessage message) {
  if (data_.group) return;
  if (clients_.size() >= NatNetHandover::kMostClients && !clients_.contains(sender_)) {
    return log::warning("NatNet on {} sends no frames to {}: it has its limit of {} clients", name_,
                        sender_.address().to_string(), NatNetHandover::kMostClients);
  }
  if (clients_.insert_or_assign(sender_, clock_.now()).second) publish_clients(message == NatNetMessage::KeepAlive);
}

void NatNetPort::publish_clients(bool has_returning_client) {
  std::vector<UdpPeer> peers;
  peers.reserve(clients_.size());
  for (const auto& [client, heard] : clients_) peers.emplace_back(data_.socket, client.data(), client.size());
  const std::scoped_lock lock(handover_->mutex);
  handover_->destinations.swap(peers);
  handover_->has_returning_client |= has_returning_client;
}

void NatNetPort::check_every_second() {
  const auto has_lapsed = [now = clock_.now()](const auto& client) { return now - client.second > kClientLapse; };
  if (std::erase_if(clients_, has_lapsed) > 0) publish_clients();

  std::unique_lock lock(handover_->mutex);
  const std::size_t left_out = handover_->left_out;
  lock.unlock();
  if (std::exchange(reported_left_out_, left_out) != left_out && left_out > 0) {
    log::warning(
        "NatNet on {} leaves out {} of its characters, since a message is one datagram of at most {} bytes; "
        "send fewer joints, or only skeletons or rigid bodies, or share them among several outputs",
        name_, left_out, kMostNatNetBytes);
  }
  timer_.expires_after(std::chrono::seconds(1));
  timer_.async_wait([this](const NetError&) { check_every_second(); });
}

}  // namespace mocapd
