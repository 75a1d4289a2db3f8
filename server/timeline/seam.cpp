#include "timeline/seam.hpp"

#include <algorithm>

#include "timeline/foot_planner.hpp"

namespace mocapd {
namespace {

/// Feet need longer than the body, since each has to wait until it is in the air.
constexpr double kFootSeconds = 0.5;

/// An offset's peak acceleration is about 3 x gap / seconds^2. This keeps it well under the capture's own.
constexpr float kGentleness = 9;

/// The mean acceleration of the joints, at its peak in the last moments of one cut or the first of the next.
float liveliness(const Junction& junction) {
  constexpr std::size_t kSamples = 8;
  const auto step = static_cast<float>(std::min(1.0 / 30, junction.room() / kSamples));
  const Skeleton& skeleton = junction.rig->skeleton();
  Pose local(skeleton.size());
  std::array<Pose, 3> worlds = {local, local, local};
  float peak = 0;
  for (const bool after : {false, true}) {
    for (std::size_t n = 0; n < kSamples; ++n) {
      std::ranges::rotate(worlds, worlds.begin() + 1);
      junction.sample({static_cast<double>(n) * (after ? step : -step), after}, local);
      to_world(skeleton, local, worlds[2]);
      float sum = 0;
      for (JointIndex joint = 0; n >= 2 && joint < skeleton.size(); ++joint) {
        sum += glm::length(worlds[0].positions[joint] - 2.0F * worlds[1].positions[joint] + worlds[2].positions[joint]);
      }
      peak = std::max(peak, sum);
    }
  }
  return peak / (step * step * static_cast<float>(skeleton.size()));
}

/// Lively motion hides a quick blend, and a long one would swing it wide. Calm motion needs a gentler one.
double seconds_to_hide(const Junction& junction, const SeamPoses& around) {
  const Pose last = to_world(junction.rig->skeleton(), around.last());
  const Pose first = to_world(junction.rig->skeleton(), around.first());
  float gap = 0;
  for (JointIndex joint = 0; joint < last.size(); ++joint) {
    gap += glm::distance(last.positions[joint], first.positions[joint]) / static_cast<float>(last.size());
  }
  return std::clamp<double>(std::sqrt(kGentleness * gap / std::max(liveliness(junction), 1e-6F)), Blend::kUsualSeconds,
                            kFootSeconds);
}

}  // namespace

Seam::Seam(const Junction& junction, const Blend& blend)
    : junction_(junction), back_(junction.into.inverse()), kind_(blend.kind) {
  if (blend.is_cut() || junction.room() <= 0) return;
  if (kind_ == Blend::Kind::Crossfade) {
    reach_ = std::min(blend.seconds.value_or(Blend::kUsualSeconds), junction.room());
    return;
  }
  const SeamPoses around(junction);
  const double seconds = blend.seconds ? *blend.seconds : seconds_to_hide(junction, around);
  reach_ = std::min(seconds, junction.room());
  offset_ = SplitOffset(*junction.rig, around, reach_);
  const double for_feet = std::max(seconds, kFootSeconds * std::min(seconds / Blend::kUsualSeconds, 1.0));
  feet_ = plan_feet(junction, around, offset_, std::min(for_feet, junction.room()));
  if (feet_) reach_ = feet_->knots.reach();
}

Contacts Seam::sample(SeamTime time, Pose& pose, Pose& scratch) const {
  if (kind_ == Blend::Kind::Crossfade) {
    crossfade(time.seconds, pose, scratch);
    return 0;
  }
  junction_.sample(time, pose);
  if (feet_) return feet_->apply(*junction_.rig, offset_, time, pose);
  offset_.apply(time, pose);
  return 0;
}

void Seam::crossfade(double seconds, Pose& pose, Pose& scratch) const {
  junction_.sample({seconds, false}, pose);
  junction_.sample({seconds, true}, scratch);
  const auto u = static_cast<float>((seconds / reach_ + 1) / 2);
  const float weight = u * u * u * (10 + u * (6 * u - 15));
  for (JointIndex joint = 0; joint < pose.size(); ++joint) {
    pose.positions[joint] += (scratch.positions[joint] - pose.positions[joint]) * weight;
    pose.rotations[joint] = glm::slerp(pose.rotations[joint], scratch.rotations[joint], weight);
  }
}

}  // namespace mocapd
