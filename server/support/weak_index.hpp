#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

namespace mocapd {

/// Finds shared values by a hash, for as long as anything else keeps them. Any thread may use it.
template <class Value>
class WeakIndex {
 public:
  /// Null if none with that hash `is_wanted`, which is called with no lock held.
  template <class Test>
  std::shared_ptr<const Value> find(std::size_t hash, Test is_wanted) const {
    std::vector<std::shared_ptr<const Value>> candidates;
    {
      const std::scoped_lock lock(mutex_);
      for (auto [entry, end] = values_.equal_range(hash); entry != end; ++entry) {
        candidates.push_back(entry->second.lock());
      }
    }
    for (std::shared_ptr<const Value>& value : candidates) {
      if (value && is_wanted(*value)) return std::move(value);
    }
    return nullptr;
  }

  void add(std::size_t hash, const std::shared_ptr<const Value>& value) {
    const std::scoped_lock lock(mutex_);
    values_.emplace(hash, value);
    if (values_.size() <= 2 * size_after_sweep_) return;
    std::erase_if(values_, [](const auto& entry) { return entry.second.expired(); });
    size_after_sweep_ = values_.size();
  }

 private:
  mutable std::mutex mutex_;
  std::multimap<std::size_t, std::weak_ptr<const Value>> values_;
  std::size_t size_after_sweep_ = 0;
};

}  // namespace mocapd
