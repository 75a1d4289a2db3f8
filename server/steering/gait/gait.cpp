#include "steering/gait/gait.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "motion/channel_gains.hpp"
#include "motion/channels.hpp"
#include "steering/gait/features.hpp"
#include "steering/gait/made_stand.hpp"
#include "steering/walk/walk_maker.hpp"
#include "support/error.hpp"

namespace mocapd {
namespace {

/// A jump needs two frames before it for a velocity, and is not worth making just before the motion runs out.
constexpr int kFramesBefore = 2;
constexpr int kFramesAfter = 6;

/// Whether `holds` is true of all the frames that a jump to this one needs.
bool holds_around(const GaitClip& clip, int frame, bool GaitFrame::*holds) {
  const int last = static_cast<int>(clip.last());
  if (!clip.is_seamless() && (frame < kFramesBefore || frame > last - std::min(kFramesAfter, last / 3))) return false;
  for (int near = frame - kFramesBefore; near <= frame + kFramesAfter; ++near) {
    if (!(clip.frames()[static_cast<std::size_t>(std::clamp(near, 0, last))].*holds)) return false;
  }
  return true;
}

bool has_a_stand(const GaitClip& clip) {
  for (int frame = 0; frame < clip.last(); ++frame) {
    if (holds_around(clip, frame, &GaitFrame::stands)) return true;
  }
  return false;
}

Skeleton skeleton_for_walks(const Rig& rig, std::span<const GaitClip> clips) {
  ChannelGains gains(rig.skeleton);
  for (const GaitClip& clip : clips) {
    const Skeleton& moved = clip.cut().clip().skeleton;
    for (JointIndex joint = 0; joint < moved.size(); ++joint) gains.gain(joint, moved[joint].channels);
  }
  for (const Leg& leg : rig.humanoid->legs) {
    for (const JointIndex joint : {leg.upper, leg.lower, leg.end}) gains.gain(joint, kRotationChannels);
  }
  for (const JointIndex carrier : rig.carriers) {
    gains.gain(carrier, kPositionChannels);
    gains.gain(carrier, kRotationChannels);
  }
  gains.gain(rig.pelvis, kPositionChannels);
  gains.gain(rig.pelvis, kRotationChannels);
  return gains.skeleton();
}

Features mean_of(std::span<const FeatureIndex::Entry> entries) {
  Features mean{};
  for (const FeatureIndex::Entry& entry : entries) {
    for (std::size_t n = 0; n < mean.size(); ++n) mean[n] += entry.features[n] / static_cast<float>(entries.size());
  }
  return mean;
}

}  // namespace

Gait::Gait(std::shared_ptr<const Rig> shown_rig, std::span<const Cut> cuts, std::span<const Cut> mirrored)
    : rig_(std::move(shown_rig)) {
  Seconds length{};
  for (const Cut& cut : cuts) length += cut.duration();
  if (length > kLongestGait) {
    throw InputError(Fault::Limit, fmt::format("it has {:.0f} s of motion, and the limit is {:.0f} s", length.count(),
                                               kLongestGait.count()));
  }
  for (const Cut& cut : cuts) clips_.emplace_back(rig(), cut);
  survey_ = survey_gait(rig(), clips_, !mirrored.empty());
  for (const Cut& cut : mirrored) clips_.emplace_back(rig(), cut);
  skeleton_ = skeleton_for_walks(rig(), clips_);
  survey_.has_stand = std::ranges::any_of(clips_, has_a_stand);
  if (!survey_.has_stand) clips_.emplace_back(rig(), make_stand(rig(), skeleton_, clips_, survey_.pace));
  if (std::ranges::none_of(clips_, has_a_stand)) {
    throw InputError(Fault::InvalidValue, "it never stands, and no pose can be made from its walk; add an idle to it");
  }
  if (std::ranges::any_of(cuts, [](const Cut& cut) { return cut.clip().rate > 31; })) rate_ = 60;

  describe_poses();
  find_continuations();
  describe_futures();
  index_ = FeatureIndex(entries(false));
  standing_index_ = FeatureIndex(entries(true));
  rest_ = time_at(standing_index_.nearest_frame(mean_of(standing_index_.entries())));
}

Walk Gait::walk_to(const WalkStart& start, const Mark& mark) const {
  return make_walk(*this, start, route_to(*this, start.waypoint, mark));
}

GaitTime Gait::time_at(double phase) const {
  const auto index = static_cast<std::size_t>(std::ranges::upper_bound(first_phases_, phase) - first_phases_.begin());
  return {&clips_[index - 1], phase - first_phases_[index - 1]};
}

double Gait::phase_of(const GaitTime& time) const { return first_phases_[index_of(*time.clip)] + time.frame; }

const Features& Gait::features_at(const GaitTime& time) const {
  return features_[static_cast<std::size_t>(std::lround(phase_of(time)))];
}

void Gait::describe_poses() {
  Pose pose(rig().skeleton.size());
  Pose other = pose;
  for (const GaitClip& clip : clips_) {
    first_phases_.push_back(static_cast<double>(features_.size()));
    const Cut& cut = clip.cut();
    for (std::size_t frame = 0; frame < clip.frames().size(); ++frame) {
      const double step = frame == 0 ? -1 : 1;  // The first frame has only one after it.
      const auto sample = [&](double at, Pose& into) {
        cut.clip().sample(between(cut.in, cut.out, at / clip.last()), into);
        place(rig(), clip.frames()[frame].waypoint.stance().inverse(), into);
      };
      sample(static_cast<double>(frame), pose);
      sample(static_cast<double>(frame) - step, other);
      features_.push_back(pose_features(rig(), pose, other, clip.step() * step));
    }
  }
}

void Gait::find_continuations() {
  const FeatureIndex poses(entries(false));
  for (const GaitClip& clip : clips_) {
    continuations_.push_back(clip.is_seamless() ? GaitTime{&clip, 0}
                                                : time_at(poses.nearest_frame(features_at({&clip, clip.last()}))));
  }
}

void Gait::describe_futures() {
  for (const GaitClip& clip : clips_) {
    for (std::size_t frame = 0; frame < clip.frames().size(); ++frame) {
      const auto waypoint_after = [&](Seconds seconds) {
        GaitTime time{&clip, static_cast<double>(frame)};
        Placement space;
        for (; time.frame + seconds / time.clip->step() > time.clip->last(); time = continuation_of(*time.clip)) {
          const GaitTime next = continuation_of(*time.clip);
          seconds -= std::max(time.clip->last() - time.frame, 1.0) * time.clip->step();
          space = space * time.clip->frames().back().waypoint.stance() *
                  next.clip->frame_at(next.frame).waypoint.stance().inverse();
        }
        const auto index = std::lround(time.frame + std::max(seconds, 0_s) / time.clip->step());
        Waypoint point = time.clip->frames()[static_cast<std::size_t>(index)].waypoint;
        point.position = space * point.position;
        point.yaw += space.yaw();
        return point;
      };
      Features& features = features_[static_cast<std::size_t>(phase_of({&clip, static_cast<double>(frame)}))];
      features = with_future(features, waypoint_after, rig().size());
    }
  }
}

std::vector<FeatureIndex::Entry> Gait::entries(bool only_standing) const {
  std::vector<FeatureIndex::Entry> all;
  for (const GaitClip& clip : clips_) {
    for (int frame = 0; frame < clip.last(); ++frame) {
      if (!holds_around(clip, frame, only_standing ? &GaitFrame::stands : &GaitFrame::is_usable)) continue;
      const auto phase = static_cast<std::uint32_t>(phase_of({&clip, static_cast<double>(frame)}));
      all.push_back({features_[phase], phase});
    }
  }
  return all;
}

}  // namespace mocapd
