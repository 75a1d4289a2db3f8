#include "stage/compiler.hpp"

#include <vector>

#include <boost/container_hash/hash.hpp>

#include "support/cancellation.hpp"
#include "support/error.hpp"

namespace mocapd {
namespace {

/// Cues may keep hundreds of versions of one playlist, so the ids alone do not tell them apart.
std::size_t hash_of(const std::vector<Item>& items) {
  std::size_t hash = 0;
  for (const Item& item : items) {
    boost::hash_combine(hash, item.id);
    boost::hash_combine(hash, item.speed + item.turn + (item.in.value_or(0_s) + item.out.value_or(0_s)).count());
  }
  return hash;
}

}  // namespace

std::shared_ptr<const Timeline> Compiler::compile(const Library& library, Playlist playlist, const Target& target,
                                                  const std::stop_token& stop) {
  const Key key(hash_of(playlist.items), target.fingers);
  for (std::size_t index = 0; index < playlist.items.size(); ++index) {
    Item& item = playlist.items[index];
    if (item.capture || (item.is_mark() && item.clip.empty())) continue;
    item.capture =
        under_path(index_path("items", index) + ".clip", [&] { return library.find(item.clip, stop).capture; });
  }
  Staging staging = staging_for(library, playlist, target, stop);
  if (std::shared_ptr<const Timeline> timeline = known(key, playlist, target, staging)) return timeline;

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

  auto timeline = std::make_shared<const Timeline>(target.rig, std::move(playlist), takes, target.earlier, stop,
                                                   std::move(staging));
  remember(key, timeline);
  return timeline;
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

std::shared_ptr<const Timeline> Compiler::known(const Key& key, const Playlist& playlist, const Target& target,
                                                const Staging& staging) {
  std::vector<std::shared_ptr<const Timeline>> candidates;
  {
    const std::scoped_lock lock(mutex_);
    for (auto [entry, end] = timelines_.equal_range(key); entry != end; ++entry) {
      candidates.push_back(entry->second.lock());
    }
  }
  for (const std::shared_ptr<const Timeline>& timeline : candidates) {
    if (timeline && timeline->shown_rig() == target.rig && timeline->playlist() == playlist &&
        timeline->staging().is_near(staging)) {
      return timeline;
    }
  }
  return nullptr;
}

void Compiler::remember(const Key& key, const std::shared_ptr<const Timeline>& timeline) {
  const std::scoped_lock lock(mutex_);
  timelines_.emplace(key, timeline);
  if (timelines_.size() <= 2 * timelines_after_sweep_) return;
  std::erase_if(timelines_, [](const auto& entry) { return entry.second.expired(); });
  timelines_after_sweep_ = timelines_.size();
}

}  // namespace mocapd
