#include "library/memory_budget.hpp"

#include <algorithm>
#include <utility>

#include "support/heap.hpp"
#include "support/log.hpp"

namespace mocapd {

void MemoryBudget::set_limit(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  limit_ = bytes;
  fit();
}

std::shared_ptr<MemoryBudget::Entry> MemoryBudget::add(std::shared_ptr<const void> thing, std::size_t bytes) {
  std::unique_lock lock(mutex_);
  const std::weak_ptr<const void> weak = thing;
  auto entry = std::make_shared<Entry>(Entry{weak, bytes, std::move(thing), ++uses_});
  entries_.push_back(entry);
  counted_ += bytes;
  fit();

  // What one thread freed is not reused by another, so without this the process would outgrow the limit.
  constexpr std::size_t kWorthReturning = 8'000'000;
  if (freed_ < kWorthReturning) return entry;
  freed_ = 0;
  lock.unlock();
  return_free_memory();
  return entry;
}

std::shared_ptr<const void> MemoryBudget::use(Entry& entry) {
  const std::scoped_lock lock(mutex_);
  entry.hold = entry.thing.lock();
  entry.last_use = ++uses_;
  return entry.hold;
}

void MemoryBudget::let_go(Entry& entry) {
  std::shared_ptr<const void> hold;  // It is freed once the lock has gone.
  const std::scoped_lock lock(mutex_);
  hold.swap(entry.hold);
}

std::size_t MemoryBudget::tidy() {
  const std::scoped_lock lock(mutex_);
  forget_freed();
  fit();
  return std::exchange(freed_, 0);
}

std::size_t MemoryBudget::bytes() const {
  const std::scoped_lock lock(mutex_);
  std::size_t sum = 0;
  for (const std::shared_ptr<Entry>& entry : entries_) sum += entry->thing.expired() ? 0 : entry->bytes;
  return sum;
}

void MemoryBudget::forget_freed() {
  std::erase_if(entries_, [&](const std::shared_ptr<Entry>& entry) {
    if (!entry->thing.expired()) return false;
    counted_ -= entry->bytes;
    freed_ += entry->bytes;
    return true;
  });
}

void MemoryBudget::fit() {
  if (counted_ > limit_) {
    forget_freed();
    std::ranges::sort(entries_, {}, &Entry::last_use);
    const std::vector<std::shared_ptr<Entry>> oldest_first = entries_;
    for (std::size_t n = 0; n + 1 < oldest_first.size() && counted_ > limit_; ++n) {
      const bool was_last_owner = oldest_first[n]->hold.use_count() == 1;
      oldest_first[n]->hold.reset();
      if (was_last_owner) forget_freed();  // What it held in turn may have gone with it.
    }
  }
  if (!std::exchange(is_exceeded_, counted_ > limit_) && is_exceeded_) {
    constexpr double kMegabyte = 1e6;
    log::warning("the clips that are in use take {:.1f} MB, which is over library.memory_mb, {:g}",
                 static_cast<double>(counted_) / kMegabyte, static_cast<double>(limit_) / kMegabyte);
  }
}

}  // namespace mocapd
