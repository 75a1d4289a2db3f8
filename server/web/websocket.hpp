#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "web/http.hpp"

struct wslay_event_context;

namespace mocapd {

/// The answer that turns a request into a WebSocket. Throws HttpRefusal if it does not ask for one properly.
std::string accept_websocket(const HttpRequest& request);

/// The server's end of a WebSocket, apart from its socket: bytes go in, and messages and bytes to send come out.
class WebSocket {
 public:
  enum class Kind { Text, Binary };

  /// A message of the other kind, or a longer one, closes it.
  WebSocket(Kind kind, std::size_t longest_message);

  WebSocket(const WebSocket&) = delete;
  WebSocket& operator=(const WebSocket&) = delete;

  void feed(std::string_view bytes);
  std::optional<std::string> next_message();

  /// Nothing more will arrive. The output has the frame that says so.
  bool is_closed() const;
  void close_for_fault();

  /// What it has to say of its own accord: pongs, and the closing frame.
  std::string take_output();

  /// A message as its frame, after any other output.
  std::string frame(std::string_view message);

 private:
  Kind kind_;
  std::unique_ptr<wslay_event_context, void (*)(wslay_event_context*)> context_;
  std::string_view input_;
  std::string output_;
  std::deque<std::string> messages_;
};

}  // namespace mocapd
