#pragma once

#include <deque>

#include <asio/steady_timer.hpp>

#include "control/session.hpp"
#include "net/listener.hpp"

namespace mocapd {

inline constexpr std::size_t kMostControlConnections = 64;
inline constexpr std::size_t kLongestControlLine = std::size_t{4} << 20U;

/// A control connection, but for its framing. It runs one line at a time, on a worker, and asks for the next only when
/// the reply has left, so a client that never reads costs one reply. The network thread owns it.
class ControlConnection : public std::enable_shared_from_this<ControlConnection> {
 public:
  ControlConnection(asio::ip::tcp::socket socket, std::shared_ptr<const void> slot, ControlServices& services);
  virtual ~ControlConnection() = default;

  ControlConnection(const ControlConnection&) = delete;
  ControlConnection& operator=(const ControlConnection&) = delete;

  void start();

 protected:
  asio::ip::tcp::socket& socket() { return socket_; }
  ControlServices& services() { return services_; }

  // Each of these three leads to one call of `listen`.
  void run(std::string line);
  void reply(const std::string& text);

  /// `bytes` are in the transport's own framing, and may be none.
  void send_then_listen(std::string bytes);

  /// Sends its last bytes, and closes once the client has had a moment to read them.
  void dismiss(std::string bytes);

 private:
  struct Output {
    std::string bytes;
    void (ControlConnection::*then)() = nullptr;  ///< Null for an event.
  };

  /// Gets the next line, and runs it.
  virtual void listen() = 0;
  virtual std::string framed(const std::string& text) = 0;

  void notify(const std::string& line);
  void queue(Output output);
  void write_queued();
  void hang_up();
  void close_after(std::chrono::milliseconds delay);
  void close();

  asio::ip::tcp::socket socket_;
  asio::steady_timer timer_;
  std::shared_ptr<const void> slot_;
  ControlServices& services_;
  std::optional<Session> session_;
  std::deque<Output> outputs_;
  std::size_t event_bytes_ = 0;
  bool is_dismissed_ = false;
};

}  // namespace mocapd
