#pragma once

#include <array>
#include <deque>

#include <boost/asio/ip/udp.hpp>

#include "control/session.hpp"
#include "net/asio.hpp"

namespace mocapd {

/// The senders that an OSC port obeys.
class AllowList {
 public:
  /// Throws InputError, with its path, for an entry that is no address or network, or for a missing list.
  explicit AllowList(const OscConfig& config);

  bool has(const asio::ip::address& sender) const;

 private:
  struct Network {
    std::array<unsigned char, 16> bytes{};  ///< As IPv6.
    std::size_t bits = 0;
  };

  std::vector<Network> networks_;
};

/// Takes cues as OSC over UDP, and runs them in order on a worker. The network thread owns it.
class OscPort {
 public:
  /// Throws InputError, or std::runtime_error if the port cannot be opened.
  OscPort(asio::io_context& io, const OscConfig& config, ControlServices& services);

  asio::ip::udp::endpoint endpoint() const { return socket_.local_endpoint(); }

 private:
  struct Cue {
    std::string method;
    Json parameters;
  };

  void receive();
  void take_packet(std::span<char> packet, int depth);
  void take_message(std::span<char> bytes);
  void run_next();

  AllowList allowed_;
  ControlServices& services_;
  asio::ip::udp::socket socket_;
  asio::ip::udp::endpoint sender_;
  alignas(8) std::array<char, 8192> datagram_{};
  std::deque<Cue> cues_;  ///< The first is running.
};

}  // namespace mocapd
