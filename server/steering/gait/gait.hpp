#pragma once

#include <span>

#include "steering/gait/feature_index.hpp"
#include "steering/gait/gait_clip.hpp"
#include "steering/gait/gait_survey.hpp"

namespace mocapd {

/// The most motion that a gait may have, without its mirror images.
inline constexpr Seconds kLongestGait = 3600_s;

/// A moment of a clip.
struct GaitTime {
  const GaitClip* clip = nullptr;
  double frame = 0;
};

/// Locomotion on one rig, ready to be searched. It is immutable, and any thread may use it.
///
/// Its frames are numbered straight through its clips, and a phase is such a number with a fraction.
class Gait : public WalkPlanner, public std::enable_shared_from_this<Gait> {
 public:
  /// `rig` is a humanoid, and `mirrored` has the mirror image of every cut or of none.
  /// Throws InputError if there is no locomotion in the cuts, or if they are too long.
  Gait(std::shared_ptr<const Rig> rig, std::span<const Cut> cuts, std::span<const Cut> mirrored);

  Walk walk_to(const WalkStart& start, const Mark& mark) const override;

  /// The anatomy, which every pose is of.
  const Rig& rig() const { return anatomy_of(*rig_); }
  /// The same, with every channel that the clips need, and those of a walk.
  const Skeleton& skeleton() const { return skeleton_; }
  const GaitSurvey& survey() const { return survey_; }
  /// The frames a second of the walks that it makes.
  double rate() const { return rate_; }

  GaitTime time_at(double phase) const;
  double phase_of(const GaitTime& time) const;
  const Features& features_at(const GaitTime& time) const;
  /// The moment that is most like the end of a clip.
  GaitTime continuation_of(const GaitClip& clip) const { return continuations_[index_of(clip)]; }

  /// Of every frame that motion may go on from, and of those among them that stand.
  const FeatureIndex& index() const { return index_; }
  const FeatureIndex& standing_index() const { return standing_index_; }
  /// The plainest of those that stand.
  const GaitTime& rest() const { return rest_; }

 private:
  std::size_t index_of(const GaitClip& clip) const { return static_cast<std::size_t>(&clip - clips_.data()); }
  void describe_poses();
  void find_continuations();
  void describe_futures();
  std::vector<FeatureIndex::Entry> entries(bool only_standing) const;

  std::shared_ptr<const Rig> rig_;
  Skeleton skeleton_;
  GaitSurvey survey_;
  double rate_ = 30;

  // These three have an entry for each clip.
  std::vector<GaitClip> clips_;
  std::vector<double> first_phases_;
  std::vector<GaitTime> continuations_;

  std::vector<Features> features_;
  FeatureIndex index_;
  FeatureIndex standing_index_;
  GaitTime rest_;
};

}  // namespace mocapd
