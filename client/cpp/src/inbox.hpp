#pragma once

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>

#include "common.hpp"
#include "history.hpp"
#include "server_clock.hpp"

namespace mocapd::client {

/// All that passes from a subscriber's thread to its callers. Any thread may use it; the lock never covers I/O.
class Inbox {
 public:
  static constexpr std::size_t frames_per_character = 4;  ///< In a queue that grows.

  explicit Inbox(const SubscriberOptions& options);

  /// Takes frames in any order. Only one that is its character's newest joins the queue.
  void push(Frame frame, Time now);

  /// Call it after a run of `push`, which wakes nobody, since a wake for each frame of a crowd costs more than the
  /// frame.
  void wake_readers() { changed_.notify_all(); }

  void describe(std::shared_ptr<const Description> description);
  void forget(std::uint32_t character);
  void note_subscribed(const ServerInfo& server);
  void note_failure(Fault fault, std::string error);
  void note_notice(std::string notice);
  void note_pong(const Pong& pong, Time now);
  void note_late_frame();
  void note_invalid_datagram();

  std::optional<Frame> pop(std::chrono::milliseconds timeout = {});
  bool wait_until_subscribed(std::chrono::milliseconds timeout) const;
  std::optional<Nanoseconds> server_time(Time moment) const;
  std::optional<Nanoseconds> playout_time(Time moment) const;
  std::optional<Frame> pose_at(std::string_view character, Nanoseconds time) const;
  SubscriberStatus status() const;
  std::vector<std::shared_ptr<const Description>> descriptions() const;
  std::shared_ptr<const Description> description_at(std::size_t index) const;

 private:
  // These need the lock.
  std::size_t capacity() const;
  const std::vector<std::shared_ptr<const Description>>& listing() const;

  std::size_t least_capacity_;
  bool grows_;
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  std::deque<History::SharedFrame> frames_;
  std::map<std::uint32_t, std::shared_ptr<const Description>> descriptions_;  ///< By character.
  mutable std::vector<std::shared_ptr<const Description>> listing_;           ///< The same, or empty since a change.
  History history_;
  ServerClock clock_;
  SubscriberStatus status_;
};

}  // namespace mocapd::client
