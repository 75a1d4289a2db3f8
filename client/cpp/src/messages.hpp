#pragma once

// Translates between the wire's FlatBuffers and plain values. No other part of the library sees FlatBuffers.

#include <optional>
#include <variant>

#include "common.hpp"
#include "mocapd/client/publisher.hpp"

namespace mocapd::client {

struct Challenge {
  std::uint64_t cookie = 0;
};

/// The options that a server says are in force.
struct Terms {
  Format format = Format::Segments;
  Axes axes = Axes::RightHandedYUp;
  double metres_per_unit = 1;
  std::uint16_t rate_divisor = 1;
  bool packed_rotations = false;
};

struct Welcome {
  ServerInfo server;
  Terms terms;
  std::chrono::milliseconds lapse{};
  bool knows_vicinity = false;
};

/// A frame that has not yet been matched with its description. Its `origin` is still along X and Z.
struct LooseFrame {
  std::uint32_t view = 0;
  std::uint32_t character = 0;
  std::uint32_t revision = 0;
  Frame frame;
};

struct Fragment {
  std::uint64_t message_id = 0;
  std::uint16_t index = 0;
  std::uint16_t count = 0;
  Bytes bytes;
};

struct Refusal {
  std::string reason;
};

struct Pong {
  Time asked;
  Nanoseconds received{};  ///< On the server's clock, as is `sent`.
  Nanoseconds sent{};
};

struct Farewell {
  std::vector<std::uint32_t> characters;
};

/// A type that this version does not know. It only shows that the server is there.
struct SignOfLife {};

struct ServerMessage {
  using Body = std::variant<SignOfLife, Challenge, Welcome, Description, LooseFrame, Fragment, Refusal, Pong, Farewell>;

  std::uint64_t run_id = 0;
  Body body;
};

/// Reads one size-prefixed message, at any alignment. Returns nothing if it fails verification.
/// Throws `Failure` if it passes and yet makes no sense.
std::optional<ServerMessage> decode(ByteView bytes);

/// Puts a loose frame's `origin` in the description's axes.
/// Throws `Failure` if it has the wrong number of values or of curves.
void fit(Frame& frame, const Description& description);

Bytes encode_subscribe(const SubscriberOptions& options, std::uint64_t cookie, bool allow_absent);
Bytes encode_set_vicinity(const std::optional<Vicinity>& vicinity, std::uint64_t cookie);
Bytes encode_unsubscribe(std::uint64_t cookie);
Bytes encode_describe(std::uint32_t view, std::uint64_t cookie);
Bytes encode_ping(Time now, std::uint64_t cookie);

// A publisher's messages. The skeleton and the pose must have passed their checks.
Bytes encode_description(const std::string& name, const Skeleton& skeleton, std::uint64_t run_id);
Bytes encode_frame(const LocalPose& pose, const Skeleton& skeleton, std::uint64_t tick, Nanoseconds time,
                   std::uint64_t run_id);

/// A message as UDP carries it: whole if it fits in a datagram, or else as fragments.
std::vector<Bytes> encode_datagrams(ByteView message, std::uint64_t message_id, std::uint64_t run_id);

}  // namespace mocapd::client
