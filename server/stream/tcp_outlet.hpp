#pragma once

#include <array>
#include <mutex>

#include "engine/outlet.hpp"

namespace mocapd {

/// The sending half of a subscriber's TCP or WebSocket connection. Only the tick thread writes to the socket, so
/// messages never interleave, and it never waits for it. What the socket will not take is dropped, except the rest of
/// a message that has begun. It allocates only when a message larger than any before is cut short.
class TcpOutlet : public Outlet {
 public:
  static constexpr std::size_t kMostReplies = 8;

  /// `owner` keeps the socket open, so that its number cannot be reused while the tick thread still has it.
  TcpOutlet(Transport transport, std::string address, int socket, std::shared_ptr<const void> owner,
            std::size_t usual_message_bytes);

  /// It is dropped if kMostReplies are already waiting.
  void reply(std::vector<std::uint8_t> message) override { queue({std::move(message), false}); }

  bool can_reply() const override;

  /// The same for bytes that are already in the transport's own framing. Nothing is sent after the last.
  void reply_framed(std::vector<std::uint8_t> bytes, bool is_last) { queue({std::move(bytes), true, is_last}); }

  /// Makes the kernel's buffer just big enough, since a larger one would only hide lag.
  void expect(std::size_t bytes, Clock::Time period) override;

  void send(const Feeds& feeds, const Sending& sending) override;
  bool has_more() const override { return round_.has_value(); }
  void send_more(const Feeds& feeds, const Sending& sending) override;
  void end_sending(const Feeds& feeds, const Sending& sending) override;
  void idle(const Clock& clock) override { flush(clock); }

 private:
  struct Reply {
    std::vector<std::uint8_t> bytes;
    bool is_framed = false;
    bool is_last = false;
  };

  /// The sending of one tick's frames.
  struct Round {
    std::size_t turns = 0;   ///< The feeds that have been done, from `first_feed_` on.
    std::size_t frames = 0;  ///< That those had.
    std::optional<Clock::Time> last_progress;
  };

  void queue(Reply reply);

  /// Sends the rest of an unfinished message, then the replies. False if anything is left, or nothing may follow.
  bool flush(const Clock& clock);

  /// Goes on with the round until the socket is full.
  void send_feeds(const Feeds& feeds, Round& round);
  Feed& feed_on(const Feeds& feeds, std::size_t turn) const;

  /// Sends as many of the messages as the socket takes, and returns that number.
  std::size_t send_messages(std::span<const Bytes> messages, bool are_framed);

  /// Returns how many bytes the socket took.
  std::size_t write(std::span<const Bytes> parts);

  int socket_;
  std::shared_ptr<const void> owner_;

  std::mutex queueing_;  ///< Among those who reply. The tick thread never takes it.
  std::array<Reply, kMostReplies> replies_;
  std::atomic<std::size_t> replies_queued_ = 0;
  std::atomic<std::size_t> replies_sent_ = 0;

  std::atomic<bool> is_crowd_ = false;  ///< One tick may be more than the socket holds.
  std::optional<Round> round_;
  std::vector<std::uint8_t> unfinished_;
  std::size_t uncounted_bytes_ = 0;
  bool has_left_ = false;       ///< Nothing more is sent, and that does not count as dropping.
  std::size_t first_feed_ = 0;  ///< The one that was dropped first, so that a slow reader still sees every character.
};

}  // namespace mocapd
