#pragma once

// What the stream port does with a client's message, whichever transport it came by.

#include <optional>

#include "stream/broadcaster.hpp"

namespace mocapd {

inline constexpr std::chrono::milliseconds kUdpLapse(5000);

/// The cookie of a message that clients may send, or nothing for any other.
std::optional<std::uint64_t> cookie_of(const wire::Message& message);

/// The Error for a client that there is no room for.
std::vector<std::uint8_t> encode_full_house(const Broadcaster& broadcaster);

struct Answer {
  std::vector<std::uint8_t> reply;  ///< Empty if there is none.
  bool subscribed = false;
};

/// Acts on a verified message. Without a `subscriber`, it only works out the reply.
Answer answer(const wire::Message& message, Broadcaster& broadcaster, std::optional<SubscriberId> subscriber);

}  // namespace mocapd
