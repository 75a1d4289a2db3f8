#pragma once

#include <map>
#include <set>

#include "config/view_options.hpp"
#include "engine/routing.hpp"
#include "engine/tick_plan.hpp"

namespace mocapd {

struct Subscription {
  std::set<std::string> characters;  ///< Empty means all, including later ones.
  ViewOptions options;
  std::shared_ptr<const ViewMaker> maker;  ///< Null for the stream's own protocol.
  bool allows_absent = false;              ///< It may name characters and joints that the stage does not have now.

  bool takes(const std::string& character) const { return characters.empty() || characters.contains(character); }
  bool operator==(const Subscription&) const = default;
};

/// What the stream keeps for one character from one routing to the next: the body that it shows, and its views.
class CharacterViews {
 public:
  /// Gives the body every channel that the track will need. True if that made a new revision, which has no views yet.
  bool fit(const Track& track);

  /// Null if the character has no rig, or nothing that the subscription asks for.
  std::shared_ptr<View> view_for(const Subscription& subscription, const StreamContext& context, ViewId& next_view);

  std::size_t views() const { return views_.size(); }
  bool has_view_for(const Subscription& subscription) const {
    return views_.contains({subscription.maker, subscription.options});
  }

  /// Forgets the views that are not in `used`, and gives the rest. `used` says whether each goes out as datagrams.
  std::vector<Routing::Encoding> keep(const std::map<const View*, bool>& used);

  /// Only if it has views.
  const std::shared_ptr<const Capture>& rig() const { return subject_.body->rig; }

 private:
  Subject subject_{.revision = 0};
  std::uint32_t latest_jumps_ = 0;
  std::shared_ptr<const Body> last_fitted_;
  std::map<std::pair<std::shared_ptr<const ViewMaker>, ViewOptions>, std::shared_ptr<View>> views_;
};

}  // namespace mocapd
