#pragma once

#include <array>
#include <cstring>

#include <sys/socket.h>

#include "engine/outlet.hpp"

namespace mocapd {

/// Where datagrams go, as the kernel wants it.
struct UdpPeer {
  UdpPeer(int from_socket, const void* source, std::size_t bytes)
      : socket(from_socket), size(static_cast<socklen_t>(bytes)) {
    std::memcpy(&address, source, bytes);
  }

  int socket;
  sockaddr_storage address{};
  socklen_t size;
};

/// Gathers datagrams and sends many with each system call, never waiting. The tick thread owns it. Real-time safe.
class UdpBatch {
 public:
  explicit UdpBatch(TickStats& stats) : stats_(stats) {}

  /// Adds the datagrams of one message, which is counted for `outlet`. All three must last until the next flush.
  void add(Outlet& outlet, const UdpPeer& peer, std::span<const Bytes> datagrams, bool is_frame);
  void flush();

 private:
  static constexpr std::size_t kCapacity = 256;

  struct Note {
    Outlet* outlet = nullptr;
    bool ends_message = false;
    bool is_frame = false;
  };

  void count(std::size_t index, bool was_sent);

  TickStats& stats_;
  int socket_ = -1;
  std::size_t count_ = 0;
  std::array<mmsghdr, kCapacity> headers_{};
  std::array<iovec, kCapacity> vectors_{};
  std::array<Note, kCapacity> notes_{};
  bool is_message_whole_ = true;  ///< So far.
};

}  // namespace mocapd
