#include "timeline/seam.hpp"

#include <algorithm>

#include "timeline/foot_planner.hpp"
#include "timeline/seam_timing.hpp"

namespace mocapd {
namespace {

/// Feet need longer than the body, since each has to wait until it is in the air.
constexpr double kFootSeconds = 0.5;

}  // namespace

Seam::Seam(const Junction& junction, const Blend& blend)
    : junction_(junction), back_(junction.into.inverse()), kind_(blend.kind) {
  if (blend.is_cut() || junction.room() <= 0) return;
  if (kind_ == Blend::Kind::Crossfade) {
    reach_ = std::min(blend.seconds.value_or(Blend::kUsualSeconds), junction.room());
    return;
  }
  const SeamTiming timing = blend.seconds ? SeamTiming{*blend.seconds} : choose_timing(junction);
  junction_.lead = timing.lead;
  const SeamPoses around(junction_);
  const double for_feet = std::max(timing.seconds, kFootSeconds * std::min(timing.seconds / Blend::kUsualSeconds, 1.0));
  const double room = std::min(junction_.room(), for_feet - timing.lead);
  offset_ = SplitOffset(*junction.rig, around, std::min(timing.seconds, room), Sides::Both);
  const SeamMotion motion{*junction.rig, *junction.from->take, *junction.to->take,
                          [this](SeamTime time, Pose& pose) { junction_.sample(time, pose); }};
  feet_ = plan_feet(motion, around, offset_, room, Sides::Both);
  reach_ = timing.lead + (feet_ ? room : std::min(timing.seconds, room));
}

Contacts Seam::sample(SeamTime time, Pose& pose, Pose& scratch) const {
  if (kind_ == Blend::Kind::Crossfade) {
    crossfade(time.seconds, pose, scratch);
    return 0;
  }
  if (junction_.lead > 0) time = {time.seconds + junction_.lead, time.seconds + junction_.lead >= 0};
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
