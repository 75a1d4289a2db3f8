#pragma once

#include <memory>
#include <vector>

#include "stream/feed.hpp"
#include "stream/tcp_outlet.hpp"
#include "stream/udp_batch.hpp"

namespace mocapd {

/// All that the tick thread needs to serve the subscribers: what to encode, and where it goes.
/// The network thread makes a new one for each change. The objects that it points to carry over, with their state.
struct Routing {
  struct Encoding {
    std::shared_ptr<View> view;
    bool for_udp = false;
  };

  /// A character that somebody is watching. The others are not evaluated at all.
  struct Watched {
    std::size_t cast_index = 0;
    std::shared_ptr<Puppet> puppet;
    std::vector<Encoding> encodings;
  };

  struct TcpRoute {
    std::shared_ptr<TcpOutlet> outlet;
    std::shared_ptr<const Feeds> feeds;
  };

  struct UdpRoute {
    UdpPeer peer;
    std::shared_ptr<const Feeds> feeds;
  };

  std::vector<Watched> watched;
  std::vector<TcpRoute> tcp;
  std::vector<UdpRoute> udp;
};

/// What the network thread hands to the tick thread.
struct Show {
  std::shared_ptr<const Cast> cast;
  std::shared_ptr<const Routing> routing;
};

}  // namespace mocapd
