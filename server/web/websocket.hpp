#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "net/listener.hpp"
#include "web/http.hpp"

namespace mocapd {

/// Throws HttpRefusal unless the request asks properly for a WebSocket.
void check_upgrade(const HttpRequest& request);

/// The server's end of a WebSocket, on a socket that its owner keeps. The network thread owns it.
/// Whoever is called back must keep both alive until then. There is one read and one write at a time.
class WebSocket {
 public:
  enum class Kind { Text, Binary };

  using Done = std::function<void(const NetError& failure)>;
  /// Takes a whole frame. Nothing may follow the last.
  using FrameSink = std::function<void(std::vector<std::uint8_t> frame, bool is_last)>;

  /// `early` is what the client sent behind its request. A message of the other kind, or a longer one, closes it.
  WebSocket(asio::ip::tcp::socket& socket, std::string early, Kind kind, std::size_t longest_message);
  ~WebSocket();

  WebSocket(const WebSocket&) = delete;
  WebSocket& operator=(const WebSocket&) = delete;

  void accept(const HttpRequest& request, Done done);

  /// From now on its pongs and its closing frame go to `sink`, for a socket that another thread writes to.
  void divert_frames(FrameSink sink);

  /// `then` is given nothing once the WebSocket has closed, for whatever reason.
  void read(std::function<void(std::optional<std::string> message)> then);

  /// `message` must last until it is done.
  void write(const std::string& message, Done done);

  void close_for_fault(Done done);

 private:
  struct Stream;

  std::unique_ptr<Stream> stream_;
  Kind kind_;
};

}  // namespace mocapd
