#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <tuple>
#include <utility>
#include <vector>

namespace mocapd {

/// The results of one costly function, by its arguments. It takes over what an earlier memo knows, but only as it is
/// asked for that, so it never holds more than was needed this time.
///
/// Results are mostly asked for in the order in which they were made, so they lie side by side in that order. With
/// std::unordered_map, a small edit to a long playlist takes twice as long, waiting for memory.
template <class Value, class... Arguments>
class Memo {
 public:
  using Key = std::tuple<Arguments...>;

  /// `make` is called only if neither this nor `earlier` has the result. The reference lasts until the next call.
  template <class Make>
  const Value& get(const Key& key, const Memo& earlier, Make make) {
    const std::uint64_t hash = hash_of(key);
    if (const std::uint32_t known = index_of(key, hash); known != kFree) return results_[known].second;

    const Value* before = take_over(key, hash, earlier);
    Value value = before != nullptr ? *before : make();
    if (results_.size() == results_.capacity()) reserve(2 * results_.size() + 1);
    slots_[slot_for(key, hash)] = static_cast<std::uint32_t>(results_.size());
    return results_.emplace_back(key, std::move(value)).second;
  }

  void reserve(std::size_t results) {
    results_.reserve(results);
    slots_.assign(std::bit_ceil(4 * results_.capacity() + 1), kFree);
    for (std::uint32_t index = 0; index < results_.size(); ++index) {
      const Key& key = results_[index].first;
      slots_[slot_for(key, hash_of(key))] = index;
    }
  }

 private:
  static constexpr std::uint32_t kFree = ~std::uint32_t{0};
  static constexpr std::uint32_t kLookAhead = 8;

  static std::uint64_t hash_of(const Key& key) {
    constexpr std::uint64_t kSpread = 0x9E3779B97F4A7C15;  // Odd, with the bits of the golden ratio.
    std::uint64_t hash = 0;
    const auto mix = [&](std::size_t part) { hash = std::rotl((hash ^ part) * kSpread, 32); };
    std::apply([&](const Arguments&... parts) { (mix(std::hash<Arguments>()(parts)), ...); }, key);
    return hash;
  }

  /// The slot that has the key, or else the free one that it would take.
  std::size_t slot_for(const Key& key, std::uint64_t hash) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = hash & mask;
    while (slots_[slot] != kFree && results_[slots_[slot]].first != key) slot = (slot + 1) & mask;
    return slot;
  }

  std::uint32_t index_of(const Key& key, std::uint64_t hash) const {
    return results_.empty() ? kFree : slots_[slot_for(key, hash)];
  }

  /// Null if `earlier` lacks it. The result after the last one that was taken over is tried first.
  const Value* take_over(const Key& key, std::uint64_t hash, const Memo& earlier) {
    const auto& old = earlier.results_;
    const bool is_next = next_earlier_ < old.size() && old[next_earlier_].first == key;
    const std::uint32_t index = is_next ? next_earlier_ : earlier.index_of(key, hash);
    if (index == kFree) return nullptr;

    next_earlier_ = index + 1;
    if constexpr (requires(Value pointer) { pointer.get(); }) {
      // Copying a shared pointer waits for its count, which lies just before the object.
      if (index + kLookAhead < old.size()) __builtin_prefetch(old[index + kLookAhead].second.get());
    }
    return &old[index].second;
  }

  std::vector<std::pair<Key, Value>> results_;
  std::vector<std::uint32_t> slots_;  ///< Indexes into `results_`, by hash. At most a quarter are in use.
  std::uint32_t next_earlier_ = 0;
};

}  // namespace mocapd
