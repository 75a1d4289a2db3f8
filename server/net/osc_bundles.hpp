#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "support/bytes.hpp"

namespace mocapd {

/// OSC messages that are laid out once, in flat bundles that each fit a datagram, and whose numbers are then rewritten
/// for every frame.
class OscBundles {
 public:
  /// Where a message's numbers are.
  using Words = std::span<std::uint8_t>;

  /// Only a message that is larger by itself makes a larger bundle.
  static constexpr std::size_t kMostBundleBytes = 1400;

  /// A message with `name`, unless that is empty, and then so many floats.
  Words add(const char* address, const std::string& name, std::size_t floats);
  Words add_integer(const char* address, std::int32_t value);

  // Both are real-time safe.
  static void write(Words place, std::span<const float> values);
  static void write_integer(Words place, std::int32_t value);

  std::span<const Bytes> datagrams() const { return datagrams_; }

 private:
  /// Frees the message, and returns where its bytes went.
  std::span<std::uint8_t> append(const char* address, void* message);

  std::deque<std::vector<std::uint8_t>> bundles_;  ///< Each has its full size from the start.
  std::vector<Bytes> datagrams_;
};

}  // namespace mocapd
