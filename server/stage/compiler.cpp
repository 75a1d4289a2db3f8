#include "stage/compiler.hpp"

#include <utility>

#include "support/error.hpp"

namespace mocapd {

std::shared_ptr<const Timeline> Compiler::compile(const Library& library, const std::shared_ptr<const Capture>& rig,
                                                  Playlist playlist, IdleFingers fingers) {
  std::pair key(ItemId{0}, fingers);
  for (std::size_t index = 0; index < playlist.items.size(); ++index) {
    Item& item = playlist.items[index];
    key.first += item.id;
    if (item.capture) continue;
    item.capture = under_path(index_path("items", index) + ".clip", [&] { return library.find(item.clip).capture; });
  }
  {
    const std::scoped_lock lock(mutex_);
    for (auto [known, end] = timelines_.equal_range(key); known != end; ++known) {
      std::shared_ptr<const Timeline> timeline = known->second.lock();
      if (timeline && &timeline->shown_rig() == rig.get() && timeline->playlist() == playlist) return timeline;
    }
  }

  std::vector<std::shared_ptr<const Take>> takes;
  takes.reserve(playlist.items.size());
  for (const Item& item : playlist.items) {
    takes.push_back(under_path(index_path("items", takes.size()), [&] { return take_for(item, *rig, fingers); }));
  }
  auto timeline = std::make_shared<const Timeline>(rig, std::move(playlist), takes);

  const std::scoped_lock lock(mutex_);
  timelines_.emplace(key, timeline);
  if (timelines_.size() > 2 * timelines_after_sweep_) {
    std::erase_if(timelines_, [](const auto& entry) { return entry.second.expired(); });
    std::erase_if(takes_, [](const auto& entry) { return entry.second.expired(); });
    timelines_after_sweep_ = timelines_.size();
  }
  return timeline;
}

std::shared_ptr<const Take> Compiler::take_for(const Item& item, const Capture& rig, IdleFingers fingers) {
  // Whatever holds a take holds its capture and its rig too, so their addresses cannot be reused meanwhile.
  const std::tuple key(item.capture.get(), &rig, item.mirror, fingers);
  std::unique_lock lock(mutex_);
  if (std::shared_ptr<const Take> known = takes_[key].lock()) return known;
  lock.unlock();
  auto take = std::make_shared<const Take>(make_take(item.capture, rig, item.mirror, fingers));
  lock.lock();
  takes_[key] = take;
  return take;
}

}  // namespace mocapd
