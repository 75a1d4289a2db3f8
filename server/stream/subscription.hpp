#pragma once

#include <memory>
#include <set>
#include <string>

#include "config/view_options.hpp"
#include "engine/view.hpp"

namespace mocapd {

using SubscriberId = std::uint64_t;

struct Subscription {
  std::set<std::string> characters;  ///< Empty means all, including later ones.
  ViewOptions options;
  std::shared_ptr<const ViewMaker> maker;  ///< Null for the stream's own protocol.
  bool allows_absent = false;              ///< It may name characters and joints that the stage does not have now.

  bool takes(const std::string& character) const { return characters.empty() || characters.contains(character); }
  bool operator==(const Subscription&) const = default;
};

}  // namespace mocapd
