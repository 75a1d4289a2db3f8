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
///
/// A run of datagrams of one size to one peer goes through the kernel as one, and is cut up only as it leaves.
class UdpBatch {
 public:
  explicit UdpBatch(TickStats& stats);

  /// Adds the datagrams of one message, which is counted for `outlet`. All three must last until the next flush.
  void add(Outlet& outlet, const UdpPeer& peer, std::span<const Bytes> datagrams, bool is_frame);
  void flush();

 private:
  static constexpr std::size_t kMostRuns = 256;
  static constexpr std::size_t kMostDatagrams = 512;

  struct Note {
    Outlet* outlet = nullptr;
    bool ends_message = false;
    bool is_frame = false;
  };

  /// Tells the kernel the size to cut a run into.
  struct Control {
    alignas(cmsghdr) std::array<std::byte, CMSG_SPACE(sizeof(std::uint16_t))> bytes;
  };

  bool continues_run(const UdpPeer& peer, std::size_t bytes) const;
  /// For a link that takes no runs, as when its MTU is less than their datagrams.
  void send_singly(const msghdr& run);
  void count_run(const msghdr& run, bool was_sent);

  TickStats& stats_;
  std::size_t most_in_a_run_;
  int socket_ = -1;
  std::size_t runs_ = 0;
  std::array<mmsghdr, kMostRuns> headers_{};
  std::array<Control, kMostRuns> controls_{};
  std::size_t datagrams_ = 0;
  std::array<iovec, kMostDatagrams> vectors_{};
  std::array<Note, kMostDatagrams> notes_{};
  bool is_message_whole_ = true;  ///< So far.
};

}  // namespace mocapd
