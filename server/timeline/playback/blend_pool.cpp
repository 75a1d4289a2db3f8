#include "timeline/playback/blend_pool.hpp"

#include <utility>

#include <boost/container_hash/hash.hpp>

namespace mocapd {
namespace {

thread_local BlendPool* pool_in_use = nullptr;

bool are_alike(const BlendInputs& a, const BlendInputs& b) {
  constexpr double kMetres = 5e-5;
  constexpr double kRadians = 1e-5;
  const auto is_near = [](const Placement& one, const Placement& other) {
    return glm::distance(one.shift(), other.shift()) < kMetres &&
           std::abs((one.inverse() * other).rotation().y) < kRadians / 2;
  };
  return a.objects == b.objects && a.times == b.times && is_near(a.incoming, b.incoming) &&
         is_near(a.earlier_blend, b.earlier_blend);
}

}  // namespace

BlendPool::Use::Use(BlendPool* pool) : outer_(std::exchange(pool_in_use, pool)) {}
BlendPool::Use::~Use() { pool_in_use = outer_; }

BlendPool* BlendPool::in_use() { return pool_in_use; }

BlendPool::Shared BlendPool::share(BlendInputs inputs, std::shared_ptr<const LiveBlend> own) {
  std::size_t hash = boost::hash_value(inputs.times);
  for (const auto& object : inputs.objects) boost::hash_combine(hash, object.get());
  boost::hash_combine(hash, std::lround(1000 * inputs.incoming.yaw()));  // A tether may turn each figure its own way.

  for (auto [found, end] = entries_.equal_range(hash); found != end; ++found) {
    const auto& [earlier, blend] = found->second;
    if (blend->seconds() != own->seconds() || !are_alike(earlier, inputs)) continue;
    return {blend, inputs.outgoing_yaw - earlier.outgoing_yaw};
  }
  entries_.emplace(hash, Entry{std::move(inputs), own});
  return {std::move(own)};
}

}  // namespace mocapd
