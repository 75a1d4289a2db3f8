#pragma once

#include <array>
#include <cstring>

#include <sys/socket.h>

#include "stream/wire.hpp"

namespace mocapd {

/// Where datagrams go, as the kernel wants it.
struct UdpPeer {
  UdpPeer(const void* source, std::size_t bytes) : size(static_cast<socklen_t>(bytes)) {
    std::memcpy(&address, source, bytes);
  }

  sockaddr_storage address{};
  socklen_t size;
};

/// Gathers datagrams and sends many with each system call, never waiting. The tick thread owns it. Real-time safe.
class UdpBatch {
 public:
  explicit UdpBatch(int socket) : socket_(socket) {}

  /// Adds the datagrams of one message. They and the peer must last until the next flush.
  void add(const UdpPeer& peer, std::span<const Bytes> datagrams, bool is_frame);

  /// Sends what is left, and returns how many frames the socket has refused since the last call.
  std::size_t flush();

 private:
  static constexpr std::size_t kCapacity = 256;

  void send();

  int socket_;
  std::size_t count_ = 0;
  std::array<mmsghdr, kCapacity> headers_{};
  std::array<iovec, kCapacity> vectors_{};
  std::array<std::uint64_t, kCapacity> frame_numbers_{};  ///< 0 for what is not a frame.
  std::uint64_t frames_added_ = 0;
  std::uint64_t last_refused_ = 0;
  std::size_t refused_ = 0;
};

}  // namespace mocapd
