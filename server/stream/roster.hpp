#pragma once

#include <memory>
#include <string>
#include <vector>

#include "program/body.hpp"

namespace mocapd {

/// A character that can be subscribed to: one that is on the stage, or that a scheduled change will bring on.
struct RosterEntry {
  CharacterId id = 0;
  std::string name;
  std::shared_ptr<const Body> body;  ///< With every channel that it is known to need. Null until it has a rig.

  bool operator==(const RosterEntry&) const = default;
};

/// In the order of the cast. Most changes leave it as it is, and then nothing has to be routed.
using Roster = std::vector<RosterEntry>;

}  // namespace mocapd
