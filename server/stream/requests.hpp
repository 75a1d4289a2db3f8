#pragma once

// What the stream does with a client's message, whichever transport it came by.

#include <optional>

#include "stream/broadcaster.hpp"

namespace mocapd {

inline constexpr std::chrono::milliseconds kUdpLapse(5000);

/// What one port's subscribers are served by.
struct StreamServices {
  Broadcaster& broadcaster;
  std::vector<std::string> tokens;  ///< A subscriber has to give one of these, if there are any.
};

/// The cookie of a message that clients may send, or nothing for any other.
std::optional<std::uint64_t> cookie_of(const wire::Message& message);

/// The Error for a client that there is no room for.
std::vector<std::uint8_t> encode_limit_reached(const Broadcaster& broadcaster, std::size_t limit);

using ReplyTo = std::function<void(std::vector<std::uint8_t>)>;

/// Acts on a verified message, and gives any answer to `reply`. True if it granted a subscription.
/// Without a `subscriber`, it only says whether it would.
bool answer(const wire::Message& message, const StreamServices& services, std::optional<SubscriberId> subscriber,
            const ReplyTo& reply);

}  // namespace mocapd
