#pragma once

#include <map>
#include <unordered_map>

#include "engine/posing.hpp"
#include "stream/roster.hpp"
#include "stream/view_factory.hpp"

namespace mocapd {

/// How a view is taken, by all who take it.
enum class ViewUse { Soon, AsMessages, AsDatagrams };
using ViewUses = std::unordered_map<const View*, ViewUse>;

/// What the stream keeps for one character from one routing to the next: the body that it shows, and its views.
class CharacterViews {
 public:
  /// Gives the body every channel that the entry has. True if that made a new revision, which has no views yet.
  /// `on_air` is what is being shown, so that a change which both jumps and takes new channels is flagged as a jump.
  bool fit(const RosterEntry& entry, const TickPlan::Step& on_air);

  /// Null if the character has no rig, or nothing that the subscription asks for.
  std::shared_ptr<View> view_for(const Subscription& subscription, ViewFactory& factory);

  std::size_t views() const { return views_.size(); }
  bool has_view_for(const Subscription& subscription) const {
    return views_.contains({subscription.maker, subscription.options});
  }

  /// Forgets the views that are not in `uses`, and gives those of the rest that are to be encoded.
  Watched::Encodings keep(const ViewUses& uses);

  /// Only if it has views.
  const std::shared_ptr<const Rig>& rig() const { return subject_.body->rig; }
  /// The same one for as long as it is watched, so that a new routing does not have a crowd located afresh.
  const std::shared_ptr<Evaluation>& evaluation();

 private:
  Subject subject_{.revision = 0};
  std::shared_ptr<const Body> last_fitted_;
  std::shared_ptr<Evaluation> evaluation_;
  std::map<std::pair<std::shared_ptr<const ViewMaker>, ViewOptions>, std::shared_ptr<View>> views_;
};

}  // namespace mocapd
