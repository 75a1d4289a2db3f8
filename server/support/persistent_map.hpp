#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace mocapd {

/// A map that is a value, and is cheap to copy: a change makes a new version of one bucket, and shares all the others.
/// It suits up to some thousands of entries. Any thread may read one version while another makes the next.
template <class Key, class Value>
class PersistentMap {
 public:
  /// Null if there is none. Real-time safe.
  const Value* find(const Key& key) const { return find_in(bucket(index_of(key)), key); }

  void set(const Key& key, Value value) {
    change(key, [&](Bucket& entries, auto place) {
      if (place == entries.end() || place->first != key) place = entries.emplace(place, key, Value());
      place->second = std::move(value);
    });
  }

  void erase(const Key& key) {
    if (find(key) != nullptr) change(key, [](Bucket& entries, auto place) { entries.erase(place); });
  }

  /// Calls `visit` with each key that only one of the two maps has, or that has other values in them. The order is
  /// arbitrary. Between versions of one map, this costs about what the changes did.
  template <class Visit>
  void for_each_difference(const PersistentMap& other, Visit visit) const {
    for (std::size_t index = 0; table_ != other.table_ && index < kBuckets; ++index) {
      const Bucket* mine = bucket(index);
      const Bucket* theirs = other.bucket(index);
      if (mine == theirs) continue;
      for (const auto& [key, value] : entries_of(mine)) {
        if (const Value* match = find_in(theirs, key); match == nullptr || *match != value) visit(key);
      }
      for (const auto& [key, value] : entries_of(theirs)) {
        if (find_in(mine, key) == nullptr) visit(key);
      }
    }
  }

 private:
  static constexpr std::size_t kBuckets = 64;

  using Entry = std::pair<Key, Value>;
  using Bucket = std::vector<Entry>;  ///< In the order of the keys.
  using Table = std::array<std::shared_ptr<const Bucket>, kBuckets>;

  static std::size_t index_of(const Key& key) { return std::hash<Key>()(key) % kBuckets; }
  static std::span<const Entry> entries_of(const Bucket* entries) {
    return entries ? std::span(*entries) : std::span<const Entry>();
  }

  static const Value* find_in(const Bucket* entries, const Key& key) {
    const std::span<const Entry> all = entries_of(entries);
    const auto place = std::ranges::lower_bound(all, key, {}, &Entry::first);
    return place != all.end() && place->first == key ? &place->second : nullptr;
  }

  const Bucket* bucket(std::size_t index) const { return table_ ? (*table_)[index].get() : nullptr; }

  /// `edit` is given a copy of the key's bucket, and the place in it where the key is or belongs.
  template <class Edit>
  void change(const Key& key, Edit edit) {
    const std::size_t index = index_of(key);
    const std::span<const Entry> old = entries_of(bucket(index));
    auto entries = std::make_shared<Bucket>(old.begin(), old.end());
    edit(*entries, std::ranges::lower_bound(*entries, key, {}, &Entry::first));
    auto table = table_ ? std::make_shared<Table>(*table_) : std::make_shared<Table>();
    (*table)[index] = std::move(entries);
    table_ = std::move(table);
  }

  std::shared_ptr<const Table> table_;  ///< Null until there is an entry, as each bucket is.
};

}  // namespace mocapd
