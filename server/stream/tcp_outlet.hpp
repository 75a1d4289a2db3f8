#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <functional>

#include "stream/feed.hpp"

namespace mocapd {

/// The sending half of a TCP subscriber. Only the tick thread writes to the socket, so messages never interleave, and
/// it never waits for it. What the socket will not take is dropped, except the rest of a message that has begun.
class TcpOutlet {
 public:
  static constexpr std::size_t kMostReplies = 8;

  /// `owner` keeps the socket open, so that its number cannot be reused while the tick thread still has it.
  TcpOutlet(int socket, std::shared_ptr<void> owner, std::size_t usual_message_bytes);

  // For the network thread.

  /// Queues a message for the tick thread to send. It is dropped if kMostReplies are already waiting.
  void reply(std::vector<std::uint8_t> message);

  /// Makes the kernel's buffer just big enough, since a larger one would only hide lag.
  void fit_buffer(std::size_t bytes_a_tick) const;

  // For the tick thread. They allocate only when a message larger than any before is cut short.

  /// Sends the rest of an unfinished message, then the replies. False if anything is left.
  bool flush(std::chrono::nanoseconds now);

  /// Sends each feed's frame, after its description if that is due. Returns how many frames were dropped.
  std::size_t send_frames(const Feeds& feeds, std::chrono::nanoseconds now);

 private:
  /// Returns how many bytes the socket took.
  std::size_t write(std::span<const Bytes> parts);

  /// Sends as many of the messages as the socket takes, and returns that number.
  std::size_t send(std::span<const Bytes> messages);

  int socket_;
  std::shared_ptr<void> owner_;

  std::array<std::vector<std::uint8_t>, kMostReplies> replies_;
  std::atomic<std::size_t> replies_queued_ = 0;
  std::atomic<std::size_t> replies_sent_ = 0;

  std::vector<std::uint8_t> unfinished_;
  bool has_left_ = false;       ///< Frames for a reader that has gone do not count as dropped.
  std::size_t first_feed_ = 0;  ///< The one that was dropped first, so that a slow reader still sees every character.
};

}  // namespace mocapd
