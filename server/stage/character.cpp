#include "stage/character.hpp"

#include <algorithm>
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

std::vector<std::string> names_of(const Cast& cast) {
  std::vector<std::string> names;
  for (const auto& character : cast) names.push_back(character->name);
  return names;
}

}  // namespace

void Character::take_rig(const std::string& rig_name, const std::shared_ptr<const Capture>& rig) {
  body = std::make_shared<Body>(Body{rig_name, rig, renamed(rig->skeleton(), rename)});
}

void Character::take_playback(Playback next) {
  playback = std::move(next);
  playlist = {playback->shared_timeline(), &playback->timeline().playlist()};

  // Channels are only ever gained, so a subscriber's rig stays valid for as long as it can.
  Skeleton skeleton = body->skeleton;
  playback->add_channels(skeleton);
  if (!std::ranges::equal(skeleton.joints, body->skeleton.joints, {}, &Joint::channels, &Joint::channels)) {
    body = std::make_shared<Body>(Body{body->rig_name, body->rig, std::move(skeleton)});
  }
}

Placement Character::home_for(const Timeline& timeline) const {
  if (!place) return {};
  const double to_forward = turn_between(timeline.entry(), forward_alignment(timeline.rig()), Match::Heading);
  return Placement::taking(timeline.entry().position, {place->x, place->z}, to_forward + to_radians(place->yaw));
}

const Character* character_with_id(const Cast& cast, CharacterId id) {
  const auto found = std::ranges::find_if(cast, [&](const auto& character) { return character->id == id; });
  return found == cast.end() ? nullptr : found->get();
}

const Character* character_named(const Cast& cast, const std::string& name) {
  const auto found = std::ranges::find_if(cast, [&](const auto& character) { return character->name == name; });
  return found == cast.end() ? nullptr : found->get();
}

std::size_t find_character(const Cast& cast, const std::string& name) {
  const auto found = std::ranges::find_if(cast, [&](const auto& character) { return character->name == name; });
  if (found != cast.end()) return static_cast<std::size_t>(found - cast.begin());
  throw InputError(Fault::UnknownCharacter,
                   fmt::format("no character is named {}; {}", in_quotes(name), suggestion(name, names_of(cast))));
}

std::size_t find_character_or_only(const Cast& cast, const std::optional<std::string>& name) {
  if (name) return find_character(cast, *name);
  if (cast.size() == 1) return 0;
  throw InputError(Fault::InvalidValue, cast.empty() ? "the stage has no characters"
                                                     : "is needed, to choose among " + list_of(names_of(cast)));
}

}  // namespace mocapd
