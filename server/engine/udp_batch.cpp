#include "engine/udp_batch.hpp"

#include <cerrno>
#include <utility>

#include <netinet/in.h>
#include <netinet/udp.h>

#include "support/descriptor.hpp"

namespace mocapd {
namespace {

// What Linux takes in one piece, to cut up again.
constexpr std::size_t kMostInARun = 64;
constexpr std::size_t kMostBytesARun = 65'000;

/// Linux before 4.18 would not refuse a run, but send it as one huge datagram.
bool kernel_cuts_runs() {
  const Descriptor probe(::socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  const int none = 0;
  return ::setsockopt(probe.number(), SOL_UDP, UDP_SEGMENT, &none, sizeof none) == 0;
}

}  // namespace

UdpBatch::UdpBatch(TickStats& stats) : stats_(stats), most_in_a_run_(kernel_cuts_runs() ? kMostInARun : 1) {}

void UdpBatch::add(Outlet& outlet, const UdpPeer& peer, std::span<const Bytes> datagrams, bool is_frame) {
  for (const Bytes& datagram : datagrams) {
    if (datagrams_ == kMostDatagrams || peer.socket != socket_) flush();
    socket_ = peer.socket;
    if (!continues_run(peer, datagram.size())) {
      if (runs_ == kMostRuns) flush();
      headers_[runs_++].msg_hdr = {.msg_name = const_cast<sockaddr_storage*>(&peer.address),
                                   .msg_namelen = peer.size,
                                   .msg_iov = &vectors_[datagrams_]};
    }
    ++headers_[runs_ - 1].msg_hdr.msg_iovlen;
    vectors_[datagrams_] = {const_cast<std::uint8_t*>(datagram.data()), datagram.size()};
    notes_[datagrams_++] = {&outlet, &datagram == &datagrams.back(), is_frame};
  }
}

bool UdpBatch::continues_run(const UdpPeer& peer, std::size_t bytes) const {
  if (runs_ == 0) return false;
  const msghdr& run = headers_[runs_ - 1].msg_hdr;
  return run.msg_name == &peer.address && run.msg_iov->iov_len == bytes && run.msg_iovlen < most_in_a_run_ &&
         (run.msg_iovlen + 1) * bytes <= kMostBytesARun;
}

void UdpBatch::flush() {
  for (std::size_t run = 0; run < runs_; ++run) {
    msghdr& header = headers_[run].msg_hdr;
    if (header.msg_iovlen == 1) continue;
    const auto size = static_cast<std::uint16_t>(header.msg_iov->iov_len);
    header.msg_control = controls_[run].bytes.data();
    header.msg_controllen = controls_[run].bytes.size();
    cmsghdr* control = CMSG_FIRSTHDR(&header);
    control->cmsg_len = CMSG_LEN(sizeof size);
    control->cmsg_level = SOL_UDP;
    control->cmsg_type = UDP_SEGMENT;
    std::memcpy(CMSG_DATA(control), &size, sizeof size);
  }

  for (std::size_t next = 0; next < runs_;) {
    const int sent = ::sendmmsg(socket_, &headers_[next], static_cast<unsigned>(runs_ - next), MSG_DONTWAIT);
    for (int n = 0; n < sent; ++n) count_run(headers_[next++].msg_hdr, true);
    if (sent > 0) continue;
    // One peer that cannot be reached must not cost the others their datagrams.
    const msghdr& refused = headers_[next++].msg_hdr;
    refused.msg_iovlen > 1 && errno != EAGAIN ? send_singly(refused) : count_run(refused, false);
  }
  runs_ = datagrams_ = 0;
}

void UdpBatch::send_singly(const msghdr& run) {
  for (iovec& datagram : std::span(run.msg_iov, run.msg_iovlen)) {
    const msghdr one{.msg_name = run.msg_name, .msg_namelen = run.msg_namelen, .msg_iov = &datagram, .msg_iovlen = 1};
    count_run(one, ::sendmsg(socket_, &one, MSG_DONTWAIT) >= 0);
  }
}

void UdpBatch::count_run(const msghdr& run, bool was_sent) {
  const auto first = static_cast<std::size_t>(run.msg_iov - vectors_.data());
  for (const Note& note : std::span(notes_).subspan(first, run.msg_iovlen)) {
    if (was_sent) note.outlet->count(&Traffic::bytes, run.msg_iov->iov_len, stats_);
    is_message_whole_ = is_message_whole_ && was_sent;
    if (!note.ends_message) continue;
    const bool was_whole = std::exchange(is_message_whole_, true);
    if (note.is_frame) note.outlet->count(was_whole ? &Traffic::frames : &Traffic::dropped_frames, 1, stats_);
  }
}

}  // namespace mocapd
