#include "stage/take_cache.hpp"

#include "support/log.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

void warn_of_lost_curves(const Capture& capture, const Rig& rig) {
  std::vector<std::string> lost;
  for (const std::size_t curve : capture.clip.tracks.moving_curves()) {
    const std::string& name = capture.skeleton().curves[curve].name;
    if (match_curve(rig.skeleton.curves, name) == rig.skeleton.curves.size()) lost.push_back(name);
  }
  if (lost.empty()) return;
  log::warning("{} moves curves that the rig {} lacks, so they are left out: {}", capture.rig->file_name, rig.file_name,
               list_of(lost));
}

}  // namespace

std::shared_ptr<const Take> TakeCache::get(const std::shared_ptr<const Capture>& capture,
                                           const std::shared_ptr<const Rig>& rig, bool mirrored, IdleFingers fingers,
                                           MemoryBudget& budget) {
  const std::tuple key(capture.get(), rig.get(), mirrored, fingers);
  std::unique_lock lock(mutex_);
  if (const auto known = entries_.find(key); known != entries_.end() && known->second.is_of_use()) {
    known->second.kept.use();
    if (std::shared_ptr<const Take> take = known->second.take.lock()) return take;
  }

  lock.unlock();
  auto take = std::make_shared<const Take>(make_take(capture, *rig, mirrored, fingers));
  warn_of_lost_curves(*capture, *rig);
  const bool shares_motion = take->clip.get() == &anatomy_of(*capture).clip;
  const auto kept = budget.keep(take, sizeof(Take) + take->contacts.size() + (shares_motion ? 0 : take->clip->bytes()));

  lock.lock();
  std::erase_if(entries_, [](const auto& entry) { return !entry.second.is_of_use(); });
  entries_[key] = {capture, rig, kept, take};
  return take;
}

void TakeCache::keep_only(const Library& library) {
  const std::scoped_lock lock(mutex_);
  for (auto& [key, entry] : entries_) {
    const std::shared_ptr<const Capture> capture = entry.capture.lock();
    if (!capture || entry.rig.expired() || !library.is_current(*capture)) entry.kept = {};
  }
}

}  // namespace mocapd
