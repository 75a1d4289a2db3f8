#include "stage/character.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include <fmt/format.h>

#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

Skeleton renamed(const Skeleton& original, const std::map<std::string, std::string>& names) {
  Skeleton skeleton = original;
  for (const auto& [old_name, new_name] : names) {
    const std::optional<JointIndex> joint = original.find(old_name);
    if (!joint) {
      throw InputError(Fault::InvalidValue, "the rig has no such joint; " + suggestion(old_name, original.names()),
                       "rename." + old_name);
    }
    skeleton[*joint].name = new_name;
  }
  for (const auto& [old_name, new_name] : names) {
    if (std::ranges::count(skeleton.joints, new_name, &Joint::name) > 1) {
      throw InputError(Fault::InvalidValue, "two joints would be named " + in_quotes(new_name), "rename." + old_name);
    }
  }
  return skeleton;
}

}  // namespace

void Character::take_rig(const std::string& rig_name, const std::shared_ptr<const Rig>& rig) {
  body = std::make_shared<Body>(Body{rig_name, rig, renamed(rig->skeleton, rename)});
}

void Character::take_playback(Playback next) {
  assert(body && body->rig == next.timeline().shown_rig());
  playlist = {next.shared_timeline(), &next.timeline().playlist()};
  program = std::make_shared<const Program>(std::move(next));

  // Channels are only ever gained, so a subscriber's rig stays valid for as long as it can.
  ChannelGains gains(body->skeleton);
  playback().add_channels(gains);
  if (gains.any()) body = std::make_shared<Body>(Body{body->rig_name, body->rig, gains.skeleton()});
}

void Character::start(const std::shared_ptr<const Timeline>& timeline, TickRate rate, FineTick time) {
  take_playback({timeline, home_for(*timeline), rate, time, !autoplay});
}

Placement Character::home_for(const Timeline& timeline) const {
  if (!place) return {};
  const double to_forward = turn_between(timeline.entry(), forward_alignment(timeline.rig()), Match::Heading);
  return Placement::taking(timeline.entry().position, {place->x, place->z}, to_forward + to_radians(place->yaw));
}

CharacterSettings Character::settings(Playlist with) const {
  return {name,         body ? std::optional(body->rig_name) : std::nullopt, place, autoplay, rename, std::move(with),
          relaxed_hands};
}

}  // namespace mocapd
