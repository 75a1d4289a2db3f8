#include "stream/udp_batch.hpp"

#include <utility>

namespace mocapd {

void UdpBatch::add(const UdpPeer& peer, std::span<const Bytes> datagrams, bool is_frame) {
  const std::uint64_t frame_number = is_frame ? ++frames_added_ : 0;
  for (const Bytes datagram : datagrams) {
    if (count_ == kCapacity) send();
    vectors_[count_] = {const_cast<std::uint8_t*>(datagram.data()), datagram.size()};
    headers_[count_].msg_hdr = {.msg_name = const_cast<sockaddr_storage*>(&peer.address),
                                .msg_namelen = peer.size,
                                .msg_iov = &vectors_[count_],
                                .msg_iovlen = 1};
    frame_numbers_[count_++] = frame_number;
  }
}

std::size_t UdpBatch::flush() {
  send();
  return std::exchange(refused_, 0);
}

void UdpBatch::send() {
  for (std::size_t next = 0; next < count_;) {
    const int sent = ::sendmmsg(socket_, &headers_[next], static_cast<unsigned>(count_ - next), MSG_DONTWAIT);
    if (sent > 0) {
      next += static_cast<std::size_t>(sent);
      continue;
    }
    // One peer that cannot be reached must not cost the others their datagrams.
    const std::uint64_t frame = frame_numbers_[next++];
    if (frame != 0 && std::exchange(last_refused_, frame) != frame) ++refused_;
  }
  count_ = 0;
}

}  // namespace mocapd
