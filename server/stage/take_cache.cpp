#include "stage/take_cache.hpp"

#include <algorithm>
#include <functional>
#include <vector>

namespace mocapd {

std::shared_ptr<const Take> TakeCache::get(const std::shared_ptr<const Capture>& capture,
                                           const std::shared_ptr<const Rig>& rig, bool mirrored, IdleFingers fingers) {
  const std::tuple key(capture.get(), rig.get(), mirrored, fingers);
  std::unique_lock lock(mutex_);
  if (const auto known = entries_.find(key); known != entries_.end()) {
    Entry& entry = known->second;
    std::shared_ptr<const Take> take = entry.take.lock();
    entry.last_use = ++uses_;
    if (take && !entry.capture.expired() && !entry.rig.expired()) return take;
  }
  lock.unlock();

  auto take = std::make_shared<const Take>(make_take(capture, *rig, mirrored, fingers));
  const bool shares_motion = take->clip.get() == &anatomy_of(*capture).clip;
  const std::size_t bytes = sizeof(Take) + take->contacts.size() + (shares_motion ? 0 : take->clip->tracks.bytes());

  lock.lock();
  entries_[key] = {capture, rig, take, take, bytes, ++uses_};
  trim();
  return take;
}

void TakeCache::keep_only(const Library& library) {
  const std::scoped_lock lock(mutex_);
  for (auto& [key, entry] : entries_) {
    const std::shared_ptr<const Capture> capture = entry.capture.lock();
    const LibraryClip* current = capture ? library.by_file(capture->rig->file_name) : nullptr;
    if (current == nullptr || current->capture != capture) entry.kept.reset();
  }
}

void TakeCache::trim() {
  constexpr std::size_t kMostKept = 256;
  std::erase_if(entries_, [](const auto& entry) { return entry.second.take.expired() || entry.second.rig.expired(); });

  std::vector<Entry*> newest_first;
  for (auto& [key, entry] : entries_) {
    if (entry.kept) newest_first.push_back(&entry);
  }
  std::ranges::sort(newest_first, std::greater(), &Entry::last_use);
  std::size_t bytes = 0;
  for (std::size_t n = 0; n < newest_first.size(); ++n) {
    bytes += newest_first[n]->bytes;
    if (n > 0 && (bytes > budget_ || n >= kMostKept)) newest_first[n]->kept.reset();
  }
}

}  // namespace mocapd
