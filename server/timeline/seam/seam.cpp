#include "timeline/seam/seam.hpp"

#include <algorithm>

#include "timeline/seam/seam_timing.hpp"

namespace mocapd {

Seam::Seam(const Junction& junction, const Blend& blend, double turn)
    : cuts_{junction.from->borrowed(), junction.to->borrowed()},
      junction_{junction.rig, &cuts_.front(), &cuts_.back(), junction.into, junction.lead},
      back_(junction.into.inverse()),
      turn_(turn) {
  if (blend.is_cut() || junction.room() <= 0_s) return;
  if (blend.kind == Blend::Kind::Crossfade) {
    reach_ = std::min(blend.seconds.value_or(Blend::kUsualSeconds), junction.room());
    return;
  }
  const SeamTiming timing = blend.seconds ? SeamTiming{*blend.seconds} : choose_timing(junction);
  junction_.lead = timing.lead;
  // A seam that meets early reaches no further back than one that does not.
  const Seconds room = std::min(junction_.room(), std::max(timing.seconds, kLongestSeamChoice) - timing.lead);
  transition_.emplace(junction_.motion(), timing.seconds, Sides::Both, room);
  reach_ = timing.lead + transition_->reach();
}

SeamTime Seam::from_meeting(SeamTime time) const {
  const double lead = junction_.lead.count();
  return lead > 0 ? SeamTime{time.seconds + lead, time.seconds + lead >= 0} : time;
}

TimeInTransition Seam::transition_at(SeamTime time) const {
  return {transition_ ? &*transition_ : nullptr, from_meeting(time)};
}

void Seam::sample(SeamTime time, Pose& pose, Pose& scratch) const {
  if (!transition_) return crossfade(time.seconds, pose, scratch);
  junction_.sample(from_meeting(time), pose);
}

void Seam::prefetch(SeamTime time, Prefetcher& prefetcher) const {
  time = from_meeting(time);
  const Cut& cut = junction_.cut_at(time);
  cut.clip().prefetch(cut.take_time(junction_.seconds_in_cut(time)), prefetcher);
  if (transition_) transition_->prefetch(time, prefetcher);
}

void Seam::crossfade(double seconds, Pose& pose, Pose& scratch) const {
  junction_.sample({seconds, false}, pose);
  junction_.sample({seconds, true}, scratch);
  const auto u = static_cast<float>((seconds / reach_.count() + 1) / 2);
  const float weight = u * u * u * (10 + u * (6 * u - 15));
  for (JointIndex joint = 0; joint < pose.size(); ++joint) {
    pose.positions[joint] += (scratch.positions[joint] - pose.positions[joint]) * weight;
    pose.rotations[joint] = glm::slerp(pose.rotations[joint], scratch.rotations[joint], weight);
  }
  for (std::size_t curve = 0; curve < pose.curves.size(); ++curve) {
    pose.curves[curve] = std::lerp(pose.curves[curve], scratch.curves[curve], weight);
  }
}

}  // namespace mocapd
