#pragma once

#include <utility>

#include <unistd.h>

namespace mocapd {

/// Owns a file descriptor, or the negative number of a call that failed to give one.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  int number() const { return number_; }
  /// Something else closes it from now on.
  void release() { number_ = -1; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

}  // namespace mocapd
