#pragma once

#include <array>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "support/bytes.hpp"

namespace mocapd {

/// OSC messages that are laid out once, in flat bundles that each fit a datagram, and whose floats are then rewritten
/// for every frame.
class OscBundles {
 public:
  /// Where a message's floats are.
  using Floats = std::span<std::uint8_t>;

  static constexpr std::size_t kMostBundleBytes = 1400;

  /// A message with `name`, unless that is empty, and then so many floats.
  Floats add(const char* address, const std::string& name, std::size_t floats);
  void add_integer(const char* address, std::int32_t value);

  /// Real-time safe.
  static void write(Floats place, std::span<const float> values);

  std::span<const Bytes> datagrams() const { return datagrams_; }

 private:
  /// Frees the message, and returns where its bytes went.
  std::span<std::uint8_t> append(const char* address, void* message);

  std::deque<std::array<std::uint8_t, kMostBundleBytes>> bundles_;
  std::vector<Bytes> datagrams_;
};

}  // namespace mocapd
