#pragma once

#include <cstddef>
#include <list>
#include <memory>

namespace mocapd {

/// A place among a limited number. It is free again when this is destroyed, so it must not be copied.
using ConnectionSlot = std::shared_ptr<const void>;

/// A connection that may be closed to make room, for as long as it has said nothing.
class Evictable {
 public:
  virtual ~Evictable() = default;

  virtual bool is_silent() const = 0;
  /// Closes it, and gives up its slot.
  virtual ConnectionSlot evict() = 0;
};

/// Limits how many of something there are at once. One thread takes slots, and any may give them up.
class ConnectionLimit {
 public:
  explicit ConnectionLimit(std::size_t limit) : limit_(limit) {}

  std::size_t limit() const { return limit_; }

  /// If all are taken, it is that of the oldest silent connection, so that those cannot lock out a real one.
  /// Null if there is none.
  ConnectionSlot take();

  /// `connection` has one of the slots.
  void note_silent(std::weak_ptr<Evictable> connection) { silent_.push_back(std::move(connection)); }

 private:
  std::size_t limit_;
  ConnectionSlot count_ = std::make_shared<char>();
  std::list<std::weak_ptr<Evictable>> silent_;  ///< The oldest is first.
};

}  // namespace mocapd
