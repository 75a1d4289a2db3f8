#include "stage/compiler.hpp"

#include <map>
#include <vector>

#include <boost/container_hash/hash.hpp>

#include "support/cancellation.hpp"
#include "support/error.hpp"

namespace mocapd {
namespace {

/// Of all but the ids. Two kinds of fingers never give the same hash.
std::size_t hash_of_motion(const Playlist& playlist, IdleFingers fingers) {
  std::size_t hash = boost::hash_value(playlist.within.value_or(0));
  for (const Item& item : playlist.items) {
    boost::hash_combine(hash, item.capture.get());
    boost::hash_combine(hash, item.label);
    for (const Seconds seconds :
         {item.in.value_or(0_s), item.out.value_or(0_s), item.hold, item.snap, item.blend.seconds.value_or(0_s)}) {
      boost::hash_combine(hash, seconds.count());
    }
    boost::hash_combine(hash, item.speed + item.turn + item.repeat);
  }
  return 2 * hash + (fingers == IdleFingers::Relaxed ? 1 : 0);
}

/// Cues may keep hundreds of versions of one playlist, so the ids alone do not tell them apart.
std::size_t hash_with_ids(std::size_t of_motion, const Playlist& playlist) {
  std::size_t hash = 0;
  for (const Item& item : playlist.items) boost::hash_combine(hash, item.id);
  return of_motion + 2 * hash;
}

std::shared_ptr<const void> layout_of(const Timeline* timeline) {
  return timeline != nullptr ? timeline->layout() : nullptr;
}

}  // namespace

/// The first of the timelines that are alike, whose layout the rest share.
///
/// A seam that is taken over from an earlier timeline may differ by rounding from a new one. So only timelines that
/// come from one layout are alike, or a pose would depend on which others happened to be in use.
struct Compiler::Original {
  Original(const Target& target, Playlist playlist, std::span<const std::shared_ptr<const Take>> takes,
           const std::stop_token& stop, Staging staging)
      : timeline(target.rig, std::move(playlist), takes, target.earlier, stop, std::move(staging)),
        origin(layout_of(target.earlier)) {}

  bool comes_from(const std::shared_ptr<const void>& layout) const {
    return !origin.owner_before(layout) && !layout.owner_before(origin);
  }

  Timeline timeline;
  std::weak_ptr<const void> origin;  ///< The earlier timeline's layout, if there was one.
};

std::shared_ptr<const Timeline> Compiler::compile(const Library& library, Playlist playlist, const Target& target,
                                                  const std::stop_token& stop) {
  for (std::size_t index = 0; index < playlist.items.size(); ++index) {
    Item& item = playlist.items[index];
    if (item.capture || (item.is_mark() && item.clip.empty())) continue;
    item.capture =
        under_path(index_path("items", index) + ".clip", [&] { return library.find(item.clip, stop).capture; });
  }
  Staging staging = staging_for(library, playlist, target, stop);
  const auto fits = [&](const Timeline& other) {
    return other.shown_rig() == target.rig && other.staging().is_near(staging);
  };
  const std::size_t of_motion = hash_of_motion(playlist, target.fingers);
  const std::size_t of_ids = hash_with_ids(of_motion, playlist);
  auto timeline =
      by_ids_.find(of_ids, [&](const Timeline& other) { return fits(other) && other.playlist() == playlist; });
  if (timeline) return timeline;

  const std::shared_ptr<const void> origin = layout_of(target.earlier);
  const std::size_t of_origin = of_motion + 2 * boost::hash_value(origin.get());
  const auto alike = by_motion_.find(of_origin, [&](const Original& other) {
    return other.comes_from(origin) && fits(other.timeline) && differ_only_in_ids(other.timeline.playlist(), playlist);
  });
  if (alike) {
    timeline = std::make_shared<const Timeline>(alike->timeline, std::move(playlist));
  } else {
    const std::vector<std::shared_ptr<const Take>> takes = takes_for(library, playlist, target, stop);
    const auto made = std::make_shared<const Original>(target, std::move(playlist), takes, stop, std::move(staging));
    timeline = {made, &made->timeline};
    if (!timeline->has_marks()) by_motion_.add(of_origin, made);
  }
  by_ids_.add(of_ids, timeline);
  return timeline;
}

std::vector<std::shared_ptr<const Take>> Compiler::takes_for(const Library& library, const Playlist& playlist,
                                                             const Target& target, const std::stop_token& stop) {
  std::map<std::pair<const Capture*, bool>, std::shared_ptr<const Take>> distinct;
  std::vector<std::shared_ptr<const Take>> takes;
  takes.reserve(playlist.items.size());
  for (const Item& item : playlist.items) {
    std::shared_ptr<const Take>& take = distinct[{item.capture.get(), item.mirror}];
    if (!take && !item.is_mark()) {
      throw_if_cancelled(stop);
      take = under_index("items", takes.size(), [&] {
        return takes_.get(item.capture, target.rig, item.mirror, target.fingers, library.budget());
      });
    }
    takes.push_back(take);
  }
  return takes;
}

Staging Compiler::staging_for(const Library& library, const Playlist& playlist, const Target& target,
                              const std::stop_token& stop) {
  if (playlist.items.empty() && target.gait) return {.planners = {target.gait}};
  if (std::ranges::none_of(playlist.items, &Item::is_mark)) return {};
  const auto planner_for = [&](const Item& item) -> std::shared_ptr<const WalkPlanner> {
    if (!item.is_mark()) return nullptr;
    if (item.capture) return gaits_.of_cycle(item, {library, target.rig, target.fingers, stop});
    if (target.gait) return target.gait;
    throw InputError(Fault::NotConfigured, std::string(kNothingToWalkWith), "to");
  };
  Staging staging{target.start};
  for (const Item& item : playlist.items) {
    staging.planners.push_back(under_index("items", staging.planners.size(), [&] { return planner_for(item); }));
  }
  return staging;
}

}  // namespace mocapd
