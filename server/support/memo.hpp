#pragma once

#include <cstddef>
#include <functional>
#include <tuple>
#include <unordered_map>

namespace mocapd {

/// The results of one costly function, by its arguments. It takes over what an earlier memo knows, but only as it is
/// asked for that, so it never holds more than was needed this time.
template <class Value, class... Arguments>
class Memo {
 public:
  using Key = std::tuple<Arguments...>;

  /// `make` is called only if neither this nor `earlier` has the result.
  template <class Make>
  const Value& get(const Key& key, const Memo& earlier, Make make) {
    if (const auto known = results_.find(key); known != results_.end()) return known->second;
    const auto before = earlier.results_.find(key);
    return results_.emplace(key, before != earlier.results_.end() ? before->second : make()).first->second;
  }

  void reserve(std::size_t results) { results_.reserve(results); }

 private:
  struct Hash {
    std::size_t operator()(const Key& key) const {
      constexpr std::size_t kSpread = 0x9E3779B1;  // A large prime, so that the order of the arguments counts.
      std::size_t hash = 0;
      std::apply([&](const Arguments&... part) { ((hash = hash * kSpread + std::hash<Arguments>()(part)), ...); }, key);
      return hash;
    }
  };

  std::unordered_map<Key, Value, Hash> results_;
};

}  // namespace mocapd
