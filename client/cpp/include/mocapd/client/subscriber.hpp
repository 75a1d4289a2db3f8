#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mocapd/client/address.hpp"
#include "mocapd/client/frame.hpp"

namespace mocapd::client {

/// How to reach a NATS broker. An empty text means none. Later versions add fields at the end.
struct NatsOptions {
  std::vector<std::string> urls{"nats://127.0.0.1:4222"};  ///< Up to 16 brokers, of which any one will do.
  std::string subject = "mocapd";                          ///< What every subject starts with.
  std::string credentials_file;                            ///< A NATS `.creds` file.
  std::string token;
  std::string user;
  std::string password;
  bool tls = false;       ///< Insists on TLS, as do a `tls://` URL and each of the files below.
  std::string ca_file;    ///< The authorities to trust, as PEM. Without it, the system's.
  std::string cert_file;  ///< The client's own certificate, with `key_file`.
  std::string key_file;
};

/// All that is within `radius` of a point, measured along the ground, so the point's height does not count.
/// It is in the subscription's own axes and units. Every number must be finite, and the radius not negative.
struct Vicinity {
  double x = 0, y = 0, z = 0;
  double radius = 0;

  bool operator==(const Vicinity&) const = default;
};

/// Later versions add fields at the end, so set these by name.
/// With `Transport::Listen` the sender chooses what frames hold, and `characters` only filters them.
/// With `Transport::Nats` it chooses all but `format` and `characters`.
struct SubscriberOptions {
  Address address{.port = default_stream_port};
  Transport transport = Transport::Tcp;
  Format format = Format::Segments;
  std::vector<std::string> characters;      ///< By name. Empty means all, including later ones.
  std::size_t queue_capacity = 1024;        ///< Frames, of all characters together. See `queue_grows`.
  std::chrono::milliseconds timeout{3000};  ///< For connecting, and for silence from the server. At most a day.

  Axes axes = Axes::RightHandedYUp;  ///< `Segments` and `Channels` exist in right-handed axes only.
  double metres_per_unit = 1;        ///< 0.01 gives centimetres. From 1e-6 to 1,000.
  std::uint16_t rate_divisor = 1;    ///< Only the ticks that are a multiple of it are sent.
  std::vector<std::string> joints;   ///< By name. Empty means all.
  bool packed_rotations = false;     ///< For `Local` and `World`: quaternions travel in 48 bits.
  std::string token;                 ///< Needed if the server has one for the stream.

  /// For listening to a multicast group: a name, an index or an IPv4 address. Empty leaves it to the system.
  std::string network_interface;
  std::chrono::milliseconds history{2000};  ///< How far back `pose_at` reaches, up to a minute. Less in a crowd.

  NatsOptions nats;  ///< For `Transport::Nats`, in place of `address` and `token`.

  /// Whether the queue holds four frames for each character, where that is more than `queue_capacity`.
  /// If this is not set, it does so only when `queue_capacity` is the default. A full queue drops its oldest frame.
  std::optional<bool> queue_grows;

  std::optional<Vicinity> vicinity;  ///< Only the characters that are here. It needs `Tcp` or `Udp`.
};

/// Why a subscriber has no subscription. It keeps trying after each of these.
enum class Fault : std::uint8_t {
  None,
  Unreachable,   ///< The host is unknown, nothing listens on the port, or it cannot be listened on.
  Silent,        ///< The server said nothing for `SubscriberOptions::timeout`.
  Disconnected,  ///< The connection closed or broke.
  Restarted,     ///< The server's run id changed.
  WrongPort,     ///< What answered is not a stream port.
  Refused,       ///< The server turned the subscription down.
  Malformed,     ///< The server sent a message that cannot be read.
};

/// What the server said when it accepted the subscription. A listener is told no version.
/// Through NATS there may be several servers, so there is no run id either, and a new epoch counts as a restart.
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
  std::uint64_t late_frames = 0;        ///< Kept from the queue as duplicates, as stale, or as overtaken.
  std::uint64_t invalid_datagrams = 0;  ///< Or NATS messages. Ignored because they failed verification.
  std::chrono::nanoseconds playout_delay{};  ///< How far `playout_time` is behind `server_time`.
  /// Half of the quickest round trip, which bounds the error of `server_time`. Nothing until there has been one.
  std::optional<std::chrono::nanoseconds> clock_uncertainty;
  /// The latest error that the server sent during a subscription, which does not end it. It stays until the next one.
  /// These are the server's words, so escape them for a terminal.
  std::string notice;
  std::uint64_t notices = 0;  ///< How many such errors have come.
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

  /// What the server's clock reads at a moment of this machine's. Nothing until the server has been heard.
  /// A listener has only the frames to go by, so its reading is behind by their quickest journey.
  std::optional<std::chrono::nanoseconds> server_time(
      std::chrono::steady_clock::time_point moment = std::chrono::steady_clock::now()) const;

  /// The time to show now: behind `server_time` by as much as the frames of the last few seconds have needed.
  std::optional<std::chrono::nanoseconds> playout_time(
      std::chrono::steady_clock::time_point moment = std::chrono::steady_clock::now()) const;

  /// A character's pose at a time on the server's clock, between the two nearest frames, in whatever order they came.
  /// Before a jump or a new rig, and beyond either end of the history, it is one frame, which keeps its own `time`.
  /// Nothing if the present subscription has no frame of that character. It leaves the queue alone.
  std::optional<Frame> pose_at(std::string_view character, std::chrono::nanoseconds time) const;

  SubscriberStatus status() const;

  /// The latest description of each character, in the order of their ids. A lost subscription empties it.
  std::vector<std::shared_ptr<const Description>> descriptions() const;

  /// One of `descriptions`, without a copy of the rest. Null if there are not so many.
  std::shared_ptr<const Description> description_at(std::size_t index) const;

  /// Moves the vicinity, or with nothing asks for the characters wherever they are. It holds across reconnections.
  /// Call it as often as you like: changes are sent at most 30 times a second, and the last one always is.
  /// Throws `std::invalid_argument` for a vicinity that could never work.
  void set_vicinity(const std::optional<Vicinity>& vicinity);

 private:
  class Worker;
  std::unique_ptr<Worker> worker_;
};

}  // namespace mocapd::client
