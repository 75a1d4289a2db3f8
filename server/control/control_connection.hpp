#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "control/session.hpp"
#include "net/connection_limit.hpp"
#include "net/listener.hpp"

namespace mocapd {

inline constexpr std::size_t kMostControlConnections = 64;
inline constexpr std::size_t kLongestControlLine = std::size_t{6} << 20U;  ///< A file of 4 MiB fits, in base64.

/// A control connection, but for its framing. It runs one line at a time, on a worker, and asks for the next only when
/// the reply has left, so a client that never reads costs one reply. The network thread owns it.
class ControlConnection : public Evictable, public std::enable_shared_from_this<ControlConnection> {
 public:
  /// How messages are told apart.
  enum class Framing { Lines, Messages };

  ControlConnection(Framing framing, asio::ip::tcp::socket socket, ConnectionSlot slot, ControlServices& services);

  ControlConnection(const ControlConnection&) = delete;
  ControlConnection& operator=(const ControlConnection&) = delete;

  void start();

  /// Until it has made a call, with the token if one is needed.
  bool is_silent() const override { return is_silent_; }
  ConnectionSlot evict() override;

 protected:
  using Written = std::function<void(const NetError& failure)>;

  asio::ip::tcp::socket& socket() { return socket_; }
  ControlServices& services() { return services_; }

  // Each of these two leads to one call of `listen`.
  void run(std::string line);
  void reply(std::string text);

  /// Sends its last bytes, which may be none, and closes once the client has had a moment to read them.
  void dismiss(std::string bytes);

 private:
  struct Output {
    std::string bytes;
    void (ControlConnection::*then)() = nullptr;  ///< Null for an event.
  };

  /// Gets the next line, and runs it.
  virtual void listen() = 0;
  /// There is one write at a time, and `bytes` last until it is done.
  virtual void write(const std::string& bytes, Written done) = 0;

  std::string framed(std::string text) const;
  void watch_for_leaving();
  bool has_left();
  void notify(const std::string& line);
  void queue(Output output);
  void write_queued();
  void hang_up();
  void close_after(std::chrono::milliseconds delay);
  void close();

  Framing framing_;
  asio::ip::tcp::socket socket_;
  asio::steady_timer timer_;
  asio::steady_timer call_timer_;
  ConnectionSlot slot_;
  ControlServices& services_;
  std::optional<Session> session_;
  std::deque<Output> outputs_;
  std::size_t event_bytes_ = 0;
  bool is_silent_ = true;
  bool is_running_ = false;
  bool is_dismissed_ = false;
};

}  // namespace mocapd
