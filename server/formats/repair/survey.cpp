#include "formats/repair/survey.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "formats/repair/lead_in.hpp"
#include "formats/repair/travel.hpp"
#include "rig/body_measures.hpp"
#include "rig/mapping/humanoid_mapping.hpp"
#include "rig/mapping/landmarks.hpp"
#include "rig/t_pose.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kSampledFrames = 300;

constexpr double kShortestPerson = 1.2;  ///< Metres.
constexpr double kTallestPerson = 2.2;
constexpr double kUsualPerson = 1.7;
constexpr double kShortestHindLeg = 0.15;
constexpr double kLongestHindLeg = 1.2;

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

/// `hind_leg` is its length if the figure has four legs, or else 0.
void choose_units(Survey& survey, std::optional<double> given, std::optional<double> in_file, double hind_leg) {
  using Source = Survey::UnitSource;
  const auto choose = [&](double metres, Source source) {
    survey.metres_per_unit = metres;
    survey.unit_source = source;
  };
  if (given) return choose(*given, Source::Given);
  if (in_file) return choose(*in_file, Source::File);
  for (const double metres : {1.0, 0.01, 0.001}) {
    if (hind_leg * metres >= kShortestHindLeg && hind_leg * metres <= kLongestHindLeg) {
      return choose(metres, Source::Standard);
    }
  }
  for (const double metres : {1.0, 0.0254, 0.01, 0.001}) {
    if (survey.height * metres >= kShortestPerson && survey.height * metres <= kTallestPerson) {
      return choose(metres, Source::Standard);
    }
  }
  choose(survey.height > 0 ? std::clamp(kUsualPerson / survey.height, kSmallestUnit, kLargestUnit) : 1, Source::Scaled);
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

SignedAxis detect_up(const Skeleton& skeleton, const std::vector<Pose>& frames, Survey& survey) {
  Vec3 mean(0);
  for (const Pose& frame : frames) mean += feet_to_shoulders(survey.map, frame) / static_cast<float>(frames.size());
  const auto grounded = [&](SignedAxis up) { return is_on_floor(floor_along(skeleton, frames, up), survey.height); };
  if (mean.z >= 0.5F && mean.z >= mean.y) {
    // A figure may be along Z because it is lying down. Then the floor is under Y, and its rest pose is along Y.
    return rests_along_y(skeleton, survey.map) && grounded(kYUp) && !grounded(kZUp) ? kYUp : kZUp;
  }

  // One that is on a floor under Y is lying there, or standing on its hands.
  for (const SignedAxis along : {SignedAxis{1, true}, SignedAxis{0, false}, SignedAxis{0, true}, SignedAxis{2, true}}) {
    if (glm::dot(mean, along.vector()) < 0.8F || grounded(kYUp)) continue;
    const bool is_upside_down = along.axis == 1;
    if (is_upside_down && grounded(along)) {
      survey.doubts.emplace_back(R"(the figure stands on its head, so -y is taken for up; set "up" if that is wrong)");
      return along;
    }
    if (is_upside_down || grounded(along)) {
      survey.doubts.push_back(fmt::format(
          R"(the figure lies along {0} with no floor under it; if it should stand, set "up" to {0})", along.name()));
    }
  }
  return kYUp;
}

/// Only a humanoid shows which way is up, and that it belongs on the floor. A prop or a bird may be anywhere.
void find_up_and_floor(const Clip& clip, const ClipSettings& settings, bool humanoid, Survey& survey) {
  const Skeleton& skeleton = clip.skeleton;
  std::vector<Pose> frames;
  for (const std::size_t frame : clip.spread_frames(kSampledFrames, survey.first_frame)) {
    frames.push_back(to_world(skeleton, clip.pose_at_frame(frame)));
  }
  survey.up = settings.up.value_or(kYUp);
  if (humanoid && !settings.up) survey.up = detect_up(skeleton, frames, survey);
  survey.rest_pose_follows_up = !humanoid || survey.up == kYUp || !rests_along_y(skeleton, survey.map);
  survey.floor = settings.floor.value_or(floor_along(skeleton, frames, survey.up));
  survey.moves_to_floor = settings.floor ? survey.floor != 0 : humanoid && !is_on_floor(survey.floor, survey.height);
}

/// A VRM's own table stands under the user's overrides. One that does not fit its skeleton gives way to the names.
Mapping find_mapping(const ClipFile& file, const ClipSettings& settings, Survey& survey) {
  const Skeleton& skeleton = file.clip.skeleton;
  BoneOverrides bones = settings.humanoid;
  try {
    if (!file.vrm_bones.empty()) {
      Mapping own = map_humanoid(skeleton, file.vrm_bones);
      own.map.is_from_vrm = !settings.t_pose;
      if (bones.empty()) return {own.map};  // Nothing in it was guessed, so nothing is in doubt.
      for (const auto& [bone, joint] : file.vrm_bones) {
        const auto is_same = [&name = bone](const auto& given) { return equal_ignoring_case(given.first, name); };
        if (std::ranges::none_of(settings.humanoid, is_same)) bones[bone] = joint;
      }
    }
  } catch (const InputError& error) {
    survey.doubts.push_back(
        fmt::format("its VRM table is not used, since it does not fit its joints: {}", error.what()));
  }
  return under_path("humanoid", [&] { return map_humanoid(skeleton, bones); });
}

void find_body(const ClipFile& file, const ClipSettings& settings, Survey& survey) {
  const Clip& clip = file.clip;
  Mapping mapping = find_mapping(file, settings, survey);
  survey.map = std::move(mapping.map);
  const bool has_limbs = survey.map.missing().empty();
  survey.four_legged =
      settings.humanoid.empty() && file.vrm_bones.empty() &&
      (has_limbs ? is_four_legged(clip, survey.map) : names_four_feet(clip.skeleton, JointRoles(clip.skeleton)));
  if (survey.four_legged) {
    for (const Bone& bone : all_bones()) {
      if (bone.part >= Part::Shoulder) survey.map(bone.part, bone.side) = kNoJoint;
    }
    return;
  }
  for (const std::string& doubt : mapping.doubts) survey.doubts.push_back("its humanoid map is in doubt: " + doubt);
}

/// The user's settings, and under them what the file says or its format lays down.
ClipSettings with_what_file_says(ClipSettings settings, const ClipFile& file) {
  // Many exporters state Y whatever they hold, so that is left to be detected.
  if (file.up != kYUp) settings.fall_back_on({.up = file.up});
  if (!file.vrm_bones.empty()) settings.fall_back_on({.up = kYUp, .floor = 0, .leading_t_pose = false});
  return settings;
}

/// A file that mocapd once wrote may give a bone of no length a scale of 0, which would collapse its segment.
void replace_zero_scales(Clip& clip) {
  constexpr float kShareOfLargest = 0.01F;
  const std::size_t count = clip.skeleton.size();
  float largest = 0;
  std::vector<bool> is_ever_sized(count);
  for (std::size_t n = 0; n < clip.scales.size(); ++n) {
    largest = std::max(largest, std::abs(clip.scales[n].x));
    if (clip.scales[n] != Vec3(0)) is_ever_sized[n % count] = true;
  }
  for (std::size_t n = 0; n < clip.scales.size(); ++n) {
    if (!is_ever_sized[n % count]) clip.scales[n] = Vec3(largest > 0 ? kShareOfLargest * largest : 1);
  }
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

Survey survey_clip(ClipFile& file, const ClipSettings& given) {
  const ClipSettings settings = with_what_file_says(given, file);
  Clip& clip = file.clip;
  Survey survey;
  clip.rate = settings.rate.value_or(clip.rate);
  survey.adds_positions =
      settings.add_positions ? *settings.add_positions : file.format == "bvh" && positions_look_added(clip);
  if (survey.adds_positions) add_offsets_to_positions(clip);
  take_offsets_from_positions(clip);

  find_body(file, settings, survey);
  const bool humanoid = survey.map.missing().empty();

  survey.height = humanoid ? stature(clip.skeleton, survey.map) : extent_of(clip.skeleton);
  const bool has_hind_legs = survey.four_legged && survey.map(Part::UpperLeg, Side::Left) != kNoJoint &&
                             survey.map(Part::UpperLeg, Side::Right) != kNoJoint;
  choose_units(survey, settings.metres_per_unit, file.metres_per_unit,
               has_hind_legs ? leg_length(clip.skeleton, survey.map) : 0);
  if (clip.frames() > 1 && settings.leading_t_pose.value_or(true)) {
    survey.first_frame = std::max<std::size_t>(lead_in_frames(clip, survey.map), settings.leading_t_pose ? 1 : 0);
  }
  find_up_and_floor(clip, settings, humanoid, survey);

  survey.is_in_place = looks_in_place(clip, survey);
  survey.travel = settings.travel.value_or(Travel::AsCaptured);
  if (survey.travel == Travel::FromFeet) add_travel_from_feet(clip, survey);
  return survey;
}

std::vector<std::string> warnings_about(const std::filesystem::path& path, const ClipFile& file, const Survey& survey) {
  std::vector<std::string> warnings = file.warnings;
  for (const std::string& doubt : survey.doubts) warnings.push_back(path.string() + ": " + doubt);
  return warnings;
}

Capture to_capture(std::string file_name, Clip clip, const Survey& survey, std::optional<Pose> reference) {
  clip.tracks.drop_unchanging();
  const AxisChange to_y_up(survey.up, kYUp, survey.rest_pose_follows_up);
  if (reference) to_y_up.apply(clip.skeleton, *reference);
  to_y_up.apply(clip);
  if (survey.moves_to_floor) shift_figure(clip, kUp * static_cast<float>(-survey.floor));
  const auto metres = static_cast<float>(survey.metres_per_unit);
  scale_lengths(clip, metres);
  replace_zero_scales(clip);
  if (reference) reference->positions = rest_pose(clip.skeleton).positions;

  if (!reference && survey.first_frame > 0 && survey.map.missing().empty() &&
      is_standing(clip.skeleton, survey.map, clip.pose_at_frame(0))) {
    reference = with_level_trunk(clip.skeleton, survey.map, clip.pose_at_frame(0));
  }
  return make_capture(std::move(file_name), std::move(clip), survey.first_frame, survey.map, reference);
}

}  // namespace mocapd
