#pragma once

#include <memory>
#include <mutex>
#include <utility>

#include "program/signals/tape.hpp"
#include "timeline/playback/steering.hpp"

namespace mocapd {

/// The last two walks that have followed from one steering. The later may be yet to start.
struct WalkPair {
  std::uint64_t steering = 0;  ///< Its id.
  std::shared_ptr<const Walk> earlier;
  std::shared_ptr<const Walk> later;

  static WalkPair starting(const Steering& steering) { return {steering.id, steering.walk, steering.walk}; }

  const std::shared_ptr<const Walk>& at(Seconds seconds) const { return seconds < later->start ? earlier : later; }
  void add(Walk walk) { earlier = std::exchange(later, std::make_shared<const Walk>(std::move(walk))); }

  bool operator==(const WalkPair&) const = default;
};

/// The walks that are made for one character as it goes, by a controller or by its crowd.
class LiveWalks {
 public:
  explicit LiveWalks(TickRate rate) : tape(rate, {}) {}

  Tape<WalkPair> tape;

  // Any thread but the tick's may use these two.

  WalkPair newest() const {
    const std::scoped_lock lock(mutex_);
    return newest_;
  }

  void note(WalkPair walks) {
    const std::scoped_lock lock(mutex_);
    newest_ = std::move(walks);
  }

 private:
  mutable std::mutex mutex_;
  WalkPair newest_;
};

/// Stands in for the tapes of walks where there is no tick, as in a render.
class WalkSource {
 public:
  virtual ~WalkSource() = default;

  /// Null if nothing has followed that steering's own walk. The result lasts until the next call for that steering.
  virtual const Walk* walk_at(const Steering& steering, Seconds seconds) = 0;
};

}  // namespace mocapd
