#pragma once

#include <map>
#include <thread>

#include "net/allow_list.hpp"
#include "net/listener.hpp"
#include "outputs/natnet/natnet_outlet.hpp"

namespace mocapd {

/// Where the frames come from, as clients are told.
struct NatNetDataChannel {
  int socket = -1;
  std::uint16_t port = 0;
  std::optional<asio::ip::address_v4> group;  ///< Without one, each client is sent its own copy.
};

/// NatNet's command port, which answers clients and keeps the list of those that want unicast frames. It has a thread
/// of its own, so that a flood holds up no other port.
class NatNetPort {
 public:
  /// `section` names the output in a message. The clock must outlive it. Throws as open_udp_port does.
  NatNetPort(const Address& address, AllowList allowed, const std::string& section, NatNetDataChannel data,
             std::shared_ptr<NatNetHandover> handover, const Clock& clock);
  ~NatNetPort() { io_.stop(); }

  NatNetPort(const NatNetPort&) = delete;
  NatNetPort& operator=(const NatNetPort&) = delete;

  const std::string& name() const { return name_; }

 private:
  using Endpoint = asio::ip::udp::endpoint;

  void receive_after_first_tick(int polls_left);
  void receive();
  void take(Bytes datagram);
  void answer(NatNetMessage message, Bytes payload);
  void write_server_info();
  void keep_client(NatNetMessage message);
  void publish_clients(bool has_returning_client = false);
  void check_every_second();

  asio::io_context io_;
  asio::ip::udp::socket socket_;
  asio::steady_timer timer_{io_};
  std::string name_;
  AllowList allowed_;
  NatNetDataChannel data_;
  std::shared_ptr<NatNetHandover> handover_;
  const Clock& clock_;

  std::map<Endpoint, Clock::Time> clients_;  ///< When each was last heard from.
  std::size_t reported_left_out_ = 0;
  Endpoint sender_;
  std::array<std::uint8_t, 1024> datagram_{};  ///< Only the start of a request matters.
  NatNetWriter reply_;
  std::jthread thread_;
};

}  // namespace mocapd
