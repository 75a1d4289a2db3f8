#pragma once

#include <mutex>

#include "engine/udp_batch.hpp"
#include "outputs/natnet/natnet_view.hpp"
#include "timecode/label.hpp"

namespace mocapd {

/// What the tick thread and the command port share. The tick thread only ever tries the lock.
struct NatNetHandover {
  static constexpr std::size_t kMostClients = 64;

  std::mutex mutex;
  std::vector<UdpPeer> destinations;            ///< The unicast clients, or the group.
  NatNetWriter descriptions{kMostNatNetBytes};  ///< A whole message, of the characters that the frames have.
  bool has_ticked = false;
  bool has_returning_client = false;  ///< It was sent frames before a reload or a restart, so its descriptions are old.
  std::size_t left_out = 0;           ///< How many characters did not fit.
};

/// Joins the characters into one NatNet frame a tick. All of its feeds are of NatNetViews.
class NatNetOutlet : public Outlet {
 public:
  struct Timing {
    TickRate rate;
    std::uint16_t rate_divisor = 1;
    TimecodeFormat timecode;
  };

  /// `owner` keeps the destinations' socket open.
  NatNetOutlet(std::string address, std::shared_ptr<NatNetHandover> handover, const Timing& timing,
               std::shared_ptr<const void> owner);

  bool takes_datagrams() const override { return true; }
  void send(const Feeds& feeds, const Sending& sending) override;

 private:
  /// Takes the characters that are shown, as far as a datagram has room, and returns how many it had none for.
  std::size_t choose_views(const Feeds& feeds, bool is_due);
  /// True if clients should ask for the descriptions again.
  bool hand_over(std::size_t left_out);
  void write_frame(const Sending& sending, bool has_new_descriptions);
  void write_timecode(Seconds time);

  std::shared_ptr<NatNetHandover> handover_;
  Timing timing_;
  std::shared_ptr<const void> owner_;
  std::vector<const NatNetView*> views_;  ///< Of this tick.
  std::vector<ViewId> described_;
  bool has_handed_over_ = false;
  std::vector<UdpPeer> destinations_;
  NatNetWriter frame_{kMostNatNetBytes};
  Bytes datagram_;  ///< It lasts until the batch is sent.
};

}  // namespace mocapd
