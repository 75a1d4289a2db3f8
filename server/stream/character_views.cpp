#include "stream/character_views.hpp"

#include <algorithm>
#include <utility>

#include "wire/frame_view.hpp"

namespace mocapd {
namespace {

/// `shown` itself if it has every channel of `needed`.
std::shared_ptr<const Body> merged(const std::shared_ptr<const Body>& shown,
                                   const std::shared_ptr<const Body>& needed) {
  if (!shown || shown->rig != needed->rig) return needed;
  Body body = *shown;
  for (JointIndex joint = 0; joint < body.skeleton.size(); ++joint) {
    gain_channels(body.skeleton[joint], needed->skeleton[joint].channels);
  }
  const bool is_same =
      std::ranges::equal(body.skeleton.joints, shown->skeleton.joints, {}, &Joint::channels, &Joint::channels);
  return is_same ? shown : std::make_shared<Body>(std::move(body));
}

}  // namespace

bool CharacterViews::fit(const Track& track) {
  // Channels are only ever gained, so the last body has those of all the rest.
  std::shared_ptr<const Body> needed;
  for (const Track::Step& step : track.steps) {
    if (step.character && step.character->body) needed = step.character->body;
  }
  const Character& first = *track.steps.front().character;
  const std::uint32_t jumps_before = std::exchange(latest_jumps_, first.playback ? first.playback->jumps() : 0);
  subject_.jumps = latest_jumps_;
  if (!needed || std::exchange(last_fitted_, needed) == needed) return false;
  const std::shared_ptr<const Body> body = merged(subject_.body, needed);
  if (body == subject_.body) return false;

  // The change that takes new channels may be a jump, which the new views then have to flag.
  subject_ = {0, track.id, track.name, subject_.revision + 1, body, subject_.body ? jumps_before : latest_jumps_};
  views_.clear();
  return true;
}

std::shared_ptr<View> CharacterViews::view_for(const Subscription& subscription, const StreamContext& context,
                                               ViewId& next_view) {
  if (!subject_.body || !shows_any_joint(subscription.options, subject_.body->skeleton)) return nullptr;
  std::shared_ptr<View>& view = views_[{subscription.maker, subscription.options}];
  if (view) return view;
  subject_.view = next_view++;
  return view = subscription.maker ? subscription.maker->make(subject_, context)
                                   : std::make_shared<FrameView>(subject_, subscription.options, context);
}

std::vector<Routing::Encoding> CharacterViews::keep(const std::map<const View*, bool>& used) {
  subject_.jumps = latest_jumps_;
  std::erase_if(views_, [&](const auto& entry) { return !used.contains(entry.second.get()); });
  std::vector<Routing::Encoding> encodings;
  encodings.reserve(views_.size());
  for (const auto& [key, view] : views_) encodings.push_back({view, used.at(view.get())});
  return encodings;
}

}  // namespace mocapd
