#pragma once

// What the stream is given of a plan.

#include <memory>
#include <vector>

#include "engine/tick_plan.hpp"
#include "stage/plan.hpp"
#include "stream/roster.hpp"

namespace mocapd {

TickPlan tick_plan_of(const Plan& plan);

/// Gives the roster of each plan in turn. One thread uses it at a time.
class RosterCache {
 public:
  /// The same object as last time, unless a character has come or gone or has another body.
  const std::shared_ptr<const Roster>& roster_of(const Plan& plan);

 private:
  std::vector<std::shared_ptr<const Cast::Order>> memberships_;  ///< That it was made from.
  std::shared_ptr<const Roster> roster_ = std::make_shared<const Roster>();
};

}  // namespace mocapd
