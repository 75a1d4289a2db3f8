#pragma once

#include "engine/udp_batch.hpp"

namespace mocapd {

/// Sends datagrams to one address.
class UdpOutlet : public Outlet {
 public:
  /// `owner` keeps the peer's socket open. Descriptions are repeated every `describe_every` ticks, unless that is 0.
  UdpOutlet(Transport transport, std::string address, const UdpPeer& peer, std::shared_ptr<const void> owner,
            Tick describe_every = 0)
      : Outlet(transport, std::move(address)), peer_(peer), owner_(std::move(owner)), describe_every_(describe_every) {}

  bool takes_datagrams() const override { return true; }
  void reply(std::vector<std::uint8_t> message) override;
  void send(const Feeds& feeds, const Sending& sending) override;

 private:
  UdpPeer peer_;
  std::shared_ptr<const void> owner_;
  Tick describe_every_;
};

}  // namespace mocapd
