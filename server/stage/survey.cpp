#include "stage/survey.hpp"

#include <algorithm>
#include <utility>

#include "motion/body_measures.hpp"
#include "motion/segment_shape.hpp"
#include "motion/t_pose.hpp"
#include "support/error.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kSampledFrames = 300;

constexpr double kShortestPerson = 1.2;  ///< Metres.
constexpr double kTallestPerson = 2.2;
constexpr double kUsualPerson = 1.7;

// As shares of the figure's height. The lowest joint of a figure that stands on the floor is a little above it.
constexpr double kPlainlyAbove = 0.075;
constexpr double kPlainlyBelow = 0.05;

/// The rest pose's largest extent, for a figure that is not a humanoid.
double extent_of(const Skeleton& skeleton) {
  const Pose rest = to_world(skeleton, rest_pose(skeleton));
  double extent = 0;
  for (const Vec3& axis : {Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)}) {
    extent = std::max<double>(extent, -lowest_point(skeleton, rest, -axis) - lowest_point(skeleton, rest, axis));
  }
  return extent;
}

void choose_units(Survey& survey, std::optional<double> given, std::optional<double> in_file) {
  using Source = Survey::UnitSource;
  const auto choose = [&](double metres, Source source) {
    survey.metres_per_unit = metres;
    survey.unit_source = source;
  };
  if (given) return choose(*given, Source::Given);
  if (in_file) return choose(*in_file, Source::File);
  for (const double metres : {1.0, 0.0254, 0.01, 0.001}) {
    if (survey.height * metres >= kShortestPerson && survey.height * metres <= kTallestPerson) {
      return choose(metres, Source::Standard);
    }
  }
  choose(survey.height > 0 ? std::clamp(kUsualPerson / survey.height, kSmallestUnit, kLargestUnit) : 1, Source::Scaled);
}

/// The mean distance that the joints move from a frame to the next, leaving out the figure's travel.
float step_after(const Clip& clip, std::size_t frame) {
  const Pose from = to_world(clip.skeleton, clip.pose_at_frame(frame));
  const Pose to = to_world(clip.skeleton, clip.pose_at_frame(frame + 1));
  const auto count = static_cast<float>(from.size());
  Vec3 travel(0);
  for (JointIndex joint = 0; joint < from.size(); ++joint)
    travel += (to.positions[joint] - from.positions[joint]) / count;
  float sum = 0;
  for (JointIndex joint = 0; joint < from.size(); ++joint)
    sum += glm::distance(from.positions[joint] + travel, to.positions[joint]);
  return sum / count;
}

/// A calibration pose is far from the take's first frame, and is either mostly zeros or stands straight.
bool starts_with_t_pose(const Clip& clip, const HumanoidMap* humanoid) {
  constexpr std::size_t kLeastJoints = 5;
  constexpr float kLeastJump = 0.02F;  // Of the figure's reach.
  if (clip.frames() < 4 || clip.skeleton.size() < kLeastJoints) return false;
  const float jump = step_after(clip, 0);
  if (jump <= kLeastJump * longest_reach(clip.skeleton) ||
      jump < 3 * std::max(step_after(clip, 1), step_after(clip, 2))) {
    return false;
  }

  const Pose first = clip.pose_at_frame(0);
  const auto unturned =
      std::ranges::count_if(first.rotations, [](const Quat& q) { return angle_between(q, kNoRotation) < 1e-3F; });
  return 2 * static_cast<std::size_t>(unturned) > first.size() ||
         (humanoid != nullptr && straightness(*humanoid, to_world(clip.skeleton, first)) > 0.95F);
}

/// The height that the figure's lowest point comes down to, a few stray frames aside.
/// It is below 0 only as far as most frames are, since a tracker's figure may sink for a while and come back.
double floor_along(const Skeleton& skeleton, const std::vector<Pose>& frames, SignedAxis up) {
  std::vector<float> lowest;
  lowest.reserve(frames.size());
  for (const Pose& frame : frames) lowest.push_back(lowest_point(skeleton, frame, up.vector()));
  std::ranges::sort(lowest);
  return std::max(lowest[lowest.size() / 20], std::min(lowest[lowest.size() / 2], 0.0F));
}

bool is_on_floor(double floor, double height) {
  return floor < kPlainlyAbove * height && floor > -kPlainlyBelow * height;
}

Vec3 feet_to_shoulders(const HumanoidMap& map, const Pose& world) {
  return direction_of(midpoint(map, world, Part::UpperArm) - midpoint(map, world, Part::Foot));
}

bool rests_along_y(const Skeleton& skeleton, const HumanoidMap& map) {
  return feet_to_shoulders(map, to_world(skeleton, rest_pose(skeleton))).y > 0.7F;
}

SignedAxis detect_up(const Skeleton& skeleton, const std::vector<Pose>& frames, const Survey& survey) {
  Vec3 mean(0);
  for (const Pose& frame : frames) mean += feet_to_shoulders(survey.map, frame) / static_cast<float>(frames.size());
  if (mean.z < 0.5F || mean.z < mean.y) return kYUp;
  // A figure may be along Z because it is lying down. Then the floor is under Y, and its rest pose is along Y.
  const auto grounded = [&](SignedAxis up) { return is_on_floor(floor_along(skeleton, frames, up), survey.height); };
  return rests_along_y(skeleton, survey.map) && grounded(kYUp) && !grounded(kZUp) ? kYUp : kZUp;
}

/// Only a humanoid shows which way is up, and that it belongs on the floor. A prop or a bird may be anywhere.
void find_up_and_floor(const Clip& clip, const ClipSettings& settings, bool humanoid, Survey& survey) {
  const Skeleton& skeleton = clip.skeleton;
  std::vector<Pose> frames;
  for (const std::size_t frame : clip.spread_frames(kSampledFrames, survey.leading_t_pose ? 1 : 0)) {
    frames.push_back(to_world(skeleton, clip.pose_at_frame(frame)));
  }
  survey.up = settings.up.value_or(humanoid ? detect_up(skeleton, frames, survey) : kYUp);
  survey.rest_pose_follows_up = !humanoid || survey.up == kYUp || !rests_along_y(skeleton, survey.map);
  survey.floor = settings.floor.value_or(floor_along(skeleton, frames, survey.up));
  survey.moves_to_floor = settings.floor ? survey.floor != 0 : humanoid && !is_on_floor(survey.floor, survey.height);
}

}  // namespace

bool positions_look_added(const Clip& clip) {
  const std::vector<std::size_t> frames = clip.spread_frames(16);
  std::size_t bones = 0;
  std::size_t collapsed = 0;
  for (const JointIndex joint : clip.tracks.translated()) {
    const float length = glm::length(clip.skeleton[joint].offset);
    if (clip.skeleton[joint].parent == kNoJoint || length == 0) continue;
    ++bones;
    const auto stays_near_zero = [&](std::size_t frame) {
      return glm::length(clip.tracks.sample(static_cast<double>(frame), joint).position) < 0.25F * length;
    };
    if (std::ranges::all_of(frames, stays_near_zero)) ++collapsed;
  }
  return 2 * collapsed > bones;
}

Survey survey_clip(ClipFile& file, const ClipSettings& settings) {
  Clip& clip = file.clip;
  Survey survey;
  clip.rate = settings.rate.value_or(clip.rate);
  survey.adds_positions =
      settings.add_positions ? *settings.add_positions : file.format == "bvh" && positions_look_added(clip);
  if (survey.adds_positions) add_offsets_to_positions(clip);
  take_offsets_from_positions(clip);

  survey.map = under_path("humanoid", [&] { return map_humanoid(clip.skeleton, settings.humanoid); });
  survey.four_legged = settings.humanoid.empty() && survey.map.missing().empty() && is_four_legged(clip, survey.map);
  for (const Bone& bone : all_bones()) {
    if (survey.four_legged && bone.part >= Part::Shoulder) survey.map(bone.part, bone.side) = kNoJoint;
  }
  const bool humanoid = survey.map.missing().empty();

  survey.height = humanoid ? stature(clip.skeleton, survey.map) : extent_of(clip.skeleton);
  choose_units(survey, settings.metres_per_unit, file.metres_per_unit);
  survey.leading_t_pose =
      clip.frames() > 1 && settings.leading_t_pose.value_or(starts_with_t_pose(clip, humanoid ? &survey.map : nullptr));
  find_up_and_floor(clip, settings, humanoid, survey);
  return survey;
}

Capture to_capture(std::string file_name, Clip clip, const Survey& survey, std::optional<Pose> reference) {
  const AxisChange to_y_up(survey.up, kYUp, survey.rest_pose_follows_up);
  if (reference) to_y_up.apply(clip.skeleton, *reference);
  to_y_up.apply(clip);
  if (survey.moves_to_floor) shift_figure(clip, kUp * static_cast<float>(-survey.floor));
  const auto metres = static_cast<float>(survey.metres_per_unit);
  scale_lengths(clip, metres);
  if (reference) reference->positions = rest_pose(clip.skeleton).positions;

  if (!reference && survey.leading_t_pose && survey.map.missing().empty() &&
      is_standing(clip.skeleton, survey.map, clip.pose_at_frame(0))) {
    reference = clip.pose_at_frame(0);
  }
  return make_capture(std::move(file_name), std::move(clip), survey.leading_t_pose ? 1 : 0, survey.map, reference);
}

}  // namespace mocapd
