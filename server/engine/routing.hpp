#pragma once

#include <memory>
#include <vector>

#include "engine/outlet.hpp"
#include "engine/tick_exchange.hpp"
#include "engine/tick_plan.hpp"

namespace mocapd {

/// All that the tick thread needs to serve the subscribers: what to encode, and where it goes.
/// There is a new one for each change. The objects that it points to carry over, with their state.
struct Routing {
  struct Encoding {
    std::shared_ptr<View> view;
    bool as_datagrams = false;
  };

  /// A character that somebody is watching. The others are not evaluated at all.
  struct Watched {
    CharacterId character = 0;
    std::shared_ptr<PoseWorkspace> workspace;
    std::vector<Encoding> encodings;
  };

  struct Route {
    std::shared_ptr<Outlet> outlet;
    std::shared_ptr<const Feeds> feeds;
  };

  std::vector<Watched> watched;
  std::vector<Route> datagram_routes;
  std::vector<Route> other_routes;
};

/// What the tick thread is handed.
struct Broadcast {
  std::shared_ptr<const TickPlan> tick_plan;
  std::shared_ptr<const Routing> routing;
};

using BroadcastExchange = TickExchange<std::shared_ptr<const Broadcast>>;

}  // namespace mocapd
