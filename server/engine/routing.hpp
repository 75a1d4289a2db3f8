#pragma once

#include <memory>
#include <vector>

#include "engine/outlet.hpp"
#include "engine/posing.hpp"
#include "engine/tick_exchange.hpp"

namespace mocapd {

/// All that the tick thread needs to serve the subscribers: what to encode, and where it goes.
/// There is a new one for each change. The views, feeds and outlets that it points to carry over, with their state.
struct Routing {
  struct Route {
    std::shared_ptr<Outlet> outlet;
    std::shared_ptr<const Feeds> feeds;
  };

  std::unique_ptr<Posing> posing;  ///< Only the tick thread uses it.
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
