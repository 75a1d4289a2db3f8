#include "timeline/playback/live_blend.hpp"

#include <algorithm>

#include <boost/container_hash/hash.hpp>

#include "support/weak_index.hpp"

namespace mocapd {

bool BlendInputs::is_like(const BlendInputs& other) const {
  constexpr double kMetres = 5e-5;
  constexpr double kRadians = 1e-5;
  const auto is_same = [](const auto& a, const auto& b) { return !a.owner_before(b) && !b.owner_before(a); };
  const auto is_near = [](const Placement& a, const Placement& b) {
    return glm::distance(a.shift(), b.shift()) < kMetres && std::abs(wrap_angle(a.yaw() - b.yaw())) < kRadians;
  };
  return times == other.times && std::ranges::equal(objects, other.objects, is_same) &&
         is_near(incoming, other.incoming) && is_near(earlier_blend, other.earlier_blend);
}

std::shared_ptr<const LiveBlend> LiveBlend::shared(const Rig& rig, Seconds seconds, BlendInputs inputs,
                                                   std::function<SeamMotion()> motion) {
  static WeakIndex<LiveBlend> in_use;
  std::size_t hash = boost::hash_value(inputs.times);
  for (const auto& object : inputs.objects) boost::hash_combine(hash, object.lock().get());
  boost::hash_combine(hash, std::lround(1000 * inputs.incoming.yaw()));  // A tether may turn each figure its own way.

  auto blend = in_use.find(
      hash, [&](const LiveBlend& other) { return other.seconds_ == seconds && other.inputs_.is_like(inputs); });
  if (blend) return blend;
  blend = std::make_shared<const LiveBlend>(rig, seconds, std::move(inputs), std::move(motion));
  in_use.add(hash, blend);
  return blend;
}

}  // namespace mocapd
