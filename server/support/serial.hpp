#pragma once

#include <atomic>
#include <cstdint>

namespace mocapd {

/// Tells an object from every other that there has been, its own copies too. An address cannot, since it is used again.
class Serial {
 public:
  Serial() = default;
  Serial(const Serial& /*other*/) {}
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it takes nothing from the other.
  Serial& operator=(const Serial& /*other*/) {
    number_ = next();
    return *this;
  }
  ~Serial() = default;

  /// Never 0.
  std::uint64_t number() const { return number_; }

 private:
  static std::uint64_t next() {
    static std::atomic<std::uint64_t> counter = 1;
    return counter.fetch_add(1, std::memory_order_relaxed);
  }

  std::uint64_t number_ = next();
};

}  // namespace mocapd
