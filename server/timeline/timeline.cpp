#include "timeline/timeline.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "motion/channels.hpp"
#include "motion/segment_shape.hpp"
#include "timeline/timeline_compiler.hpp"

namespace mocapd {
namespace {

/// A tick that falls on a boundary, but for rounding, belongs to what starts there.
constexpr double kRounding = 1e-7;
constexpr double kKilometre = 1000;

}  // namespace

Figure::Figure(const Skeleton& skeleton) : pose(rest_pose(skeleton)), scratch(skeleton.size()) {
  for (const SegmentShape& shape : segment_shapes(skeleton)) scales.emplace_back(glm::length(shape.bone));
}

Timeline::Timeline(std::shared_ptr<const Capture> rig, const Playlist& playlist,
                   std::span<const std::shared_ptr<const Take>> takes)
    : rig_(std::move(rig)) {
  TimelineCompiler(*this, playlist).compile(takes);
}

void Timeline::add_channels(Skeleton& skeleton, const Placement& base) const {
  std::unordered_set<const Take*> seen;
  for (const Cut& cut : cuts_) {
    if (!seen.insert(cut.take.get()).second) continue;
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
      gain_channels(skeleton[joint], cut.clip().skeleton[joint].channels);
    }
  }

  const bool plans_feet = std::ranges::any_of(seams_, &Seam::plans_feet);
  for (const Leg& leg : plans_feet ? std::span<const Leg>(rig_->humanoid->legs) : std::span<const Leg>()) {
    for (const JointIndex joint : {leg.hip, leg.knee, leg.ankle}) gain_channels(skeleton[joint], kRotationChannels);
  }

  bool turns = false;
  bool shifts = in_place_;
  const auto note = [&](const Placement& placement) {
    turns = turns || std::abs(placement.yaw()) > 1e-7;
    shifts = shifts || glm::length(placement.shift()) > 1e-7;
  };
  note(base);
  note(next_pass_);
  for (const std::vector<Play>* pass : {&first_pass_, &second_pass_}) {
    for (const Play& play : *pass) note(play.placement);
  }
  for (const JointIndex carrier : rig_->carriers) {
    if (turns) gain_channels(skeleton[carrier], kRotationChannels);
    if (turns || shifts || plans_feet) gain_channels(skeleton[carrier], kPositionChannels);
  }
}

Moment Timeline::moment_after(double seconds) const {
  if (!loops_) {
    const bool finished = seconds + kRounding >= duration_;
    return {0, finished ? duration_ : seconds, finished};
  }
  const double pass = std::floor((seconds + kRounding) / duration_);
  return {static_cast<std::uint64_t>(pass), std::max(seconds - pass * duration_, 0.0)};
}

Placement Timeline::sample(const Play& play, double seconds, Figure& figure) {
  const Cut& cut = *play.cut;
  const double take_time = cut.take_time(seconds);
  const double left = cut.duration() - seconds;
  cut.clip().sample_scales(take_time, figure.scales);
  figure.contacts = cut.take->contacts_at(take_time);

  if (play.seam_in && seconds < play.seam_in->reach()) {
    figure.contacts &=
        static_cast<Contacts>(~play.seam_in->sample(SeamTime::after_by(seconds), figure.pose, figure.scratch));
    return play.placement * play.seam_in->back();
  }
  if (play.seam_out && left < play.seam_out->reach()) {
    figure.contacts &=
        static_cast<Contacts>(~play.seam_out->sample(SeamTime::before_by(left), figure.pose, figure.scratch));
  } else {
    cut.clip().sample(take_time, figure.pose);
  }
  return play.placement;
}

std::size_t Timeline::play_at(const Moment& moment) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(starts_, moment.playhead + kRounding) - starts_.begin()) - 1;
}

void Timeline::evaluate(const Moment& moment, const Placement& base, Figure& figure) const {
  const std::size_t index = play_at(moment);
  const Play& play = (moment.pass == 0 ? first_pass_ : second_pass_)[index];
  figure.item = id_of(play);

  Placement placement = sample(play, std::clamp(moment.playhead - starts_[index], 0.0, play.cut->duration()), figure);
  if (moment.pass > 1) placement = next_pass_.repeated(moment.pass - 1) * placement;
  const Ground pelvis = ground_of(world_transform(rig_->skeleton(), figure.pose, rig_->pelvis).position);
  if (in_place_) placement = placement.shifted(entry_.position - placement * pelvis);
  placement = base * placement;

  figure.origin = glm::trunc(placement * pelvis / kKilometre) * kKilometre + 0.0;  // Adding 0 clears a negative zero.
  place(*rig_, placement.shifted(-figure.origin), figure.pose);
}

}  // namespace mocapd
