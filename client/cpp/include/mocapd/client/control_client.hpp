#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "mocapd/client/address.hpp"

namespace mocapd::client {

/// Later versions add fields at the end, so set these by name.
struct ControlOptions {
  Address address{.port = default_control_port};
  std::string token;                         ///< If set, each connection starts with `server.hello`.
  std::chrono::milliseconds timeout{10000};  ///< For a whole call, connecting included. At most a day.
};

/// A call that was refused or that got no answer. `what()` may quote the server, so escape it for a terminal.
class ControlError : public std::runtime_error {
 public:
  ControlError(int code, std::string kind, const std::string& message, std::string path = {}, std::string data = {});

  /// The server's JSON-RPC error code, or 0 if the error is not the server's.
  int code() const { return code_; }

  /// The server's `data.kind`.
  /// With code 0: `bad_params`, `unreachable`, `timeout`, `disconnected`, `bad_reply` or `events_lost`.
  const std::string& kind() const { return kind_; }

  /// The parameter at fault, such as `items[0].out`, or nothing.
  const std::string& path() const { return path_; }

  /// The error's `data` as JSON text, or nothing.
  const std::string& data() const { return data_; }

 private:
  int code_;
  std::string kind_;
  std::string path_;
  std::string data_;
};

/// Makes blocking calls to the control port, from one thread at a time.
/// It connects at the first call, and again at the call after one that lost the connection.
class ControlClient {
 public:
  /// Throws `std::invalid_argument` for options that could never work.
  explicit ControlClient(ControlOptions options = {});
  ~ControlClient();
  ControlClient(ControlClient&& other) noexcept;
  ControlClient& operator=(ControlClient&& other) noexcept;

  /// Sends `params`, the text of a JSON object, and returns the result as one line of JSON. Throws `ControlError`.
  /// A call is never repeated, since one that got no answer may still have run.
  std::string call(std::string_view method, std::string_view params = "{}");

  /// Gives later calls another timeout, on the same connection. Throws `std::invalid_argument` unless 1 ms to a day.
  void set_timeout(std::chrono::milliseconds timeout);

  /// Starts to follow events, and returns the snapshot that they follow from, as one line of JSON.
  /// Calls can go on meanwhile: up to 8 MiB of events are kept for `wait_for_event`.
  std::string follow_events();

  /// The next event as one line of JSON, or nothing if none comes within `timeout` (at most a day).
  /// Throws `ControlError` once events may have been missed; `follow_events` then starts again from a new snapshot.
  std::optional<std::string> wait_for_event(std::chrono::milliseconds timeout);

 private:
  class Connection;
  std::unique_ptr<Connection> connection_;
};

}  // namespace mocapd::client
