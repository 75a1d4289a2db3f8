#pragma once

#include <mutex>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>

#include "net/address.hpp"
#include "net/asio.hpp"
#include "show/events.hpp"

namespace mocapd {

/// Sends replies and a show's events to one OSC address. Any thread may use it. It never waits, so a message for
/// which there is no room is lost, as any datagram may be.
class OscFeedback : public EventListener {
 public:
  /// Throws InputError if the host is not known.
  explicit OscFeedback(const Address& address);

  /// `error` is empty if the message to `address` was obeyed.
  void reply(const std::string& address, const std::string& error);
  void on_event(const Event& event) override;

 private:
  void send(const char* address, std::initializer_list<std::string_view> texts, std::optional<Seconds> time = {});

  asio::io_context io_;  ///< It is never run.
  asio::ip::udp::endpoint receiver_;
  std::mutex mutex_;
  asio::ip::udp::socket socket_{io_};
};

}  // namespace mocapd
