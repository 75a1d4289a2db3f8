#pragma once

// The parts of NatNet 3.1, which is little-endian and packed. docs/natnet.md gives the layout of each message.

#include <array>
#include <bit>
#include <cstring>
#include <string_view>
#include <type_traits>
#include <vector>

#include "motion/math.hpp"
#include "support/bytes.hpp"

namespace mocapd {

enum class NatNetMessage : std::uint16_t {
  Connect = 0,
  ServerInfo = 1,
  Request = 2,
  Describe = 4,
  Descriptions = 5,
  RequestFrame = 6,
  Frame = 7,
  Disconnect = 9,
  KeepAlive = 10,
  Echo = 12,
  EchoReply = 13,
  Discover = 14,
  Unrecognized = 100,
};

/// A whole message is one datagram, and this is the largest that IPv4 carries.
inline constexpr std::size_t kMostNatNetBytes = 65'507;

/// Bytes that are written from front to back. It is real-time safe while they fit in the room that it was made with.
class NatNetWriter {
 public:
  static_assert(std::endian::native == std::endian::little, "numbers are written as they lie in memory");

  explicit NatNetWriter(std::size_t room = 0) { bytes_.reserve(room); }

  void clear() { bytes_.clear(); }
  Bytes bytes() const { return bytes_; }

  /// Each takes the size of its type, so callers name the type.
  template <class Number>
    requires std::is_arithmetic_v<Number> || std::is_enum_v<Number>
  void add(std::type_identity_t<Number> number) {
    add_bytes(std::bit_cast<std::array<std::uint8_t, sizeof number>>(number));
  }

  void add_bytes(Bytes more) { bytes_.insert(bytes_.end(), more.begin(), more.end()); }
  void add_zeros(std::size_t count) { bytes_.resize(bytes_.size() + count); }

  void add_point(const Vec3& point) {
    for (const float value : {point.x, point.y, point.z}) add<float>(value);
  }

  void add_text(std::string_view text) {
    bytes_.insert(bytes_.end(), text.begin(), text.end());
    add_zeros(1);
  }

  /// Starts afresh, with the head of a message.
  void begin(NatNetMessage message) {
    clear();
    add<NatNetMessage>(message);
    add<std::uint16_t>(0);
  }

  /// Puts the payload's length into the head.
  Bytes finish() {
    const auto length = static_cast<std::uint16_t>(bytes_.size() - kHeadBytes);
    std::memcpy(&bytes_[sizeof(NatNetMessage)], &length, sizeof length);
    return bytes_;
  }

  static constexpr std::size_t kHeadBytes = 4;

 private:
  std::vector<std::uint8_t> bytes_;
};

}  // namespace mocapd
