#include "stream/character_views.hpp"

#include <algorithm>
#include <utility>

#include "wire/projection.hpp"

namespace mocapd {

bool CharacterViews::fit(const RosterEntry& entry, const TickPlan::Step& on_air) {
  if (!entry.body || std::exchange(last_fitted_, entry.body) == entry.body) return false;
  const std::shared_ptr<const Body> body = with_channels_of(subject_.body, entry.body);
  if (body == subject_.body) return false;

  subject_ = {0, entry.id, entry.name, subject_.revision + 1, body};
  if (const auto* shown = on_air.programs.find(entry.id)) {
    subject_.jumps = jumps_of(*shown, {on_air.from, on_air.clock});
  }
  views_.clear();
  return true;
}

std::shared_ptr<View> CharacterViews::view_for(const Subscription& subscription, ViewFactory& factory) {
  if (!subject_.body || !shows_any_joint(subscription.options, subject_.body->skeleton)) return nullptr;
  std::shared_ptr<View>& view = views_[{subscription.maker, subscription.options}];
  if (!view) view = factory.make(subject_, subscription);
  return view;
}

Watched::Encodings CharacterViews::keep(const ViewUses& uses) {
  subject_.jumps.reset();  // Any later view is for a new subscriber.
  std::erase_if(views_, [&](const auto& entry) { return !uses.contains(entry.second.get()); });
  Watched::Encodings encodings;
  for (const auto& [key, view] : views_) {
    const ViewUse use = uses.at(view.get());
    if (use == ViewUse::AsDatagrams) view->allow_datagrams();
    if (use != ViewUse::Soon) encodings.push_back({view, use == ViewUse::AsDatagrams});
  }
  if (encodings.empty()) evaluation_.reset();
  return encodings;
}

const std::shared_ptr<Evaluation>& CharacterViews::evaluation() {
  if (!evaluation_) evaluation_ = std::make_shared<Evaluation>();
  return evaluation_;
}

}  // namespace mocapd
