#include "stream/udp_outlet.hpp"

namespace mocapd {

void UdpOutlet::reply(std::vector<std::uint8_t> message) {
  ::sendto(peer_.socket, message.data(), message.size(), MSG_DONTWAIT,
           reinterpret_cast<const sockaddr*>(&peer_.address), peer_.size);
}

void UdpOutlet::send(const Feeds& feeds, const Sending& sending) {
  Tick turn = sending.tick;  // Each feed repeats its description on another tick, so that a crowd's make no burst.
  for (const std::shared_ptr<Feed>& feed : feeds) {
    if (describe_every_ > 0 && turn++ % describe_every_ == 0) feed->needs_description = true;
    if (!feed->view->has_frame()) continue;
    if (feed->needs_description.load(std::memory_order_relaxed)) {
      feed->needs_description = false;
      sending.datagrams.add(*this, peer_, feed->view->description_datagrams(), false);
    }
    sending.datagrams.add(*this, peer_, feed->view->frame_datagrams(), true);
  }
}

}  // namespace mocapd
