#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "mocapd/client/address.hpp"
#include "mocapd/client/frame.hpp"

namespace mocapd::client {

/// Later versions add fields at the end, so set these by name.
struct SubscriberOptions {
  Address address{.port = default_stream_port};
  Transport transport = Transport::Tcp;
  Format format = Format::Segments;
  std::vector<std::string> characters;      ///< By name. Empty means all, including later ones.
  std::size_t queue_capacity = 1024;        ///< Frames, of all characters together. A full queue drops its oldest.
  std::chrono::milliseconds timeout{3000};  ///< For connecting, and for silence from the server. At most a day.
};

/// Why a subscriber has no subscription. It keeps trying after each of these.
enum class Fault : std::uint8_t {
  None,
  Unreachable,   ///< The host is unknown, or nothing listens on the port.
  Silent,        ///< The server said nothing for `SubscriberOptions::timeout`.
  Disconnected,  ///< The connection closed or broke.
  Restarted,     ///< The server's run id changed.
  WrongPort,     ///< What answered is not a stream port.
  Refused,       ///< The server turned the subscription down.
  Malformed,     ///< The server sent a message that cannot be read.
};

/// What the server said when it accepted the subscription.
struct ServerInfo {
  std::string version;
  std::uint64_t run_id = 0;                    ///< Random for each start of the server.
  double tick_rate = 0;                        ///< Ticks a second.
  std::chrono::nanoseconds epoch_unix_time{};  ///< The wall-clock time of tick 0, since 1970.
};

struct SubscriberStatus {
  bool subscribed = false;
  Fault fault = Fault::None;            ///< `None` while subscribed, and during the first attempt.
  std::string error;                    ///< The fault in words. It may quote the server, so escape it for a terminal.
  ServerInfo server;                    ///< From the latest subscription.
  std::uint64_t subscriptions = 0;      ///< How many times it has subscribed.
  std::uint64_t restarts = 0;           ///< How many of those found a new run of the server.
  std::uint64_t received_frames = 0;    ///< Put in the queue.
  std::uint64_t dropped_frames = 0;     ///< Pushed out of the full queue.
  std::uint64_t late_frames = 0;        ///< Discarded as duplicates, or because a later tick had arrived.
  std::uint64_t invalid_datagrams = 0;  ///< Ignored because they failed verification.
};

/// Receives the stream on its own thread, and subscribes again whenever it loses the server.
/// Any thread may call it. Only the `wait_` methods wait for the network.
class Subscriber {
 public:
  /// Throws `std::invalid_argument` for options that could never work.
  explicit Subscriber(SubscriberOptions options = {});
  ~Subscriber();
  Subscriber(Subscriber&& other) noexcept;
  Subscriber& operator=(Subscriber&& other) noexcept;

  /// Takes the oldest frame in the queue. Within a run of the server, each character's ticks only rise.
  std::optional<Frame> poll();

  /// As `poll`, but waits up to `timeout` (at most a day) for a frame.
  std::optional<Frame> wait_for_frame(std::chrono::milliseconds timeout);

  /// Waits up to `timeout` (at most a day), through any failed attempts. If it returns false, `status` says why.
  bool wait_until_subscribed(std::chrono::milliseconds timeout) const;

  SubscriberStatus status() const;

  /// The latest description of each character, in the order of their ids. A lost subscription empties it.
  std::vector<std::shared_ptr<const Description>> descriptions() const;

 private:
  class Worker;
  std::unique_ptr<Worker> worker_;
};

}  // namespace mocapd::client
