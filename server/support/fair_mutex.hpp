#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace mocapd {

/// Serves its waiters in order, so that a thread which locks it again and again cannot starve the others.
class FairMutex {
 public:
  void lock() {
    std::unique_lock lock(mutex_);
    turn_changed_.wait(lock, [this, ticket = next_ticket_++] { return ticket == serving_; });
  }

  /// It fails if any other thread holds the mutex or waits for it.
  bool try_lock() {
    const std::scoped_lock lock(mutex_);
    if (next_ticket_ != serving_) return false;
    ++next_ticket_;
    return true;
  }

  void unlock() {
    const std::scoped_lock lock(mutex_);
    ++serving_;
    turn_changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable turn_changed_;
  std::uint64_t next_ticket_ = 0;
  std::uint64_t serving_ = 0;
};

}  // namespace mocapd
