#pragma once

#include <boost/asio/steady_timer.hpp>

#include "net/asio.hpp"
#include "net/connection_limit.hpp"
#include "net/listener.hpp"
#include "stream/requests.hpp"
#include "stream/tcp_outlet.hpp"

namespace mocapd {

/// The reading half of a subscriber's connection, but for its framing. Its TcpOutlet is the writing half.
/// The network thread owns it.
class Subscriber : public std::enable_shared_from_this<Subscriber> {
 public:
  /// `slot` is kept until the socket has closed.
  Subscriber(Transport transport, asio::ip::tcp::socket socket, ConnectionSlot slot, const StreamServices& services);
  virtual ~Subscriber() = default;

  Subscriber(const Subscriber&) = delete;
  Subscriber& operator=(const Subscriber&) = delete;

  void start();

 protected:
  asio::ip::tcp::socket& socket() { return line_->socket; }
  TcpOutlet& outlet() { return *outlet_; }
  bool is_open() const { return open_; }

  /// Acts on a whole message, whose bytes are aligned to 8. False if it was refused, which ends the connection.
  bool handle(Bytes message);
  void refuse(const std::string& reason);

  /// Stops the frames, and closes once the replies have had time to leave.
  void close_soon();

  /// The socket itself closes when the tick thread has let go of the outlet.
  void close();

 private:
  struct Line {
    asio::ip::tcp::socket socket;
    ConnectionSlot slot;
  };

  virtual void read() = 0;
  void close_after(std::chrono::milliseconds delay);

  std::shared_ptr<Line> line_;
  asio::steady_timer timer_;
  const StreamServices& services_;
  std::shared_ptr<TcpOutlet> outlet_;
  SubscriberId id_;
  bool open_ = true;
};

/// Serves one connection to the stream port until it ends.
void serve_tcp_subscriber(asio::ip::tcp::socket socket, ConnectionSlot slot, const StreamServices& services);

}  // namespace mocapd
