#include "engine/udp_batch.hpp"

#include <utility>

namespace mocapd {

void UdpBatch::add(Outlet& outlet, const UdpPeer& peer, std::span<const Bytes> datagrams, bool is_frame) {
  for (const Bytes& datagram : datagrams) {
    if (count_ == kCapacity || peer.socket != socket_) flush();
    socket_ = peer.socket;
    vectors_[count_] = {const_cast<std::uint8_t*>(datagram.data()), datagram.size()};
    headers_[count_].msg_hdr = {.msg_name = const_cast<sockaddr_storage*>(&peer.address),
                                .msg_namelen = peer.size,
                                .msg_iov = &vectors_[count_],
                                .msg_iovlen = 1};
    notes_[count_++] = {&outlet, &datagram == &datagrams.back(), is_frame};
  }
}

void UdpBatch::flush() {
  for (std::size_t next = 0; next < count_;) {
    const int sent = ::sendmmsg(socket_, &headers_[next], static_cast<unsigned>(count_ - next), MSG_DONTWAIT);
    for (int n = 0; n < sent; ++n) count(next++, true);
    if (sent <= 0) count(next++, false);  // One peer that cannot be reached must not cost the others their datagrams.
  }
  count_ = 0;
}

void UdpBatch::count(std::size_t index, bool was_sent) {
  const Note& note = notes_[index];
  if (was_sent) note.outlet->count(&Traffic::bytes, vectors_[index].iov_len, stats_);
  is_message_whole_ = is_message_whole_ && was_sent;
  if (!note.ends_message) return;
  const bool was_whole = std::exchange(is_message_whole_, true);
  if (note.is_frame) note.outlet->count(was_whole ? &Traffic::frames : &Traffic::dropped_frames, 1, stats_);
}

}  // namespace mocapd
