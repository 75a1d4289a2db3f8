#include "tests/support/clips.hpp"

#include <cstdlib>
#include <map>

#include "formats/repair/survey.hpp"
#include "motion/channels.hpp"
#include "rig/mapping/humanoid_mapping.hpp"

namespace mocapd::testing {
namespace {

JointIndex add_joint(Skeleton& skeleton, const std::string& name, JointIndex parent, const Vec3& offset) {
  Joint& joint = skeleton.joints.emplace_back(Joint{name, parent, offset});
  if (parent == kNoJoint) gain_channels(joint, kPositionChannels);
  gain_channels(joint, kRotationChannels);
  return skeleton.size() - 1;
}

}  // namespace

Skeleton stick() {
  Skeleton skeleton;
  add_joint(skeleton, "Nose", add_joint(skeleton, "Hips", kNoJoint, Vec3(0)), {0, 0, 1});
  return skeleton;
}

Skeleton person(float legs, const std::string& prefix) {
  Skeleton skeleton;
  const auto chain = [&](JointIndex parent, const std::vector<std::pair<std::string, Vec3>>& links, const Vec3& tip) {
    for (const auto& [name, offset] : links) parent = add_joint(skeleton, prefix + name, parent, offset);
    if (tip != Vec3(0)) skeleton[parent].end_site = tip;
    return parent;
  };
  const JointIndex hips = chain(kNoJoint, {{"Hips", {0, legs, 0}}}, Vec3(0));
  const std::array<std::pair<std::string, float>, 2> sides = {{{"Left", 1}, {"Right", -1}}};
  for (const auto& [side, x] : sides) {
    chain(hips,
          {{side + "UpLeg", Vec3(0.1 * x, -0.05, 0) * legs},
           {side + "Leg", Vec3(0, -0.45, 0) * legs},
           {side + "Foot", Vec3(0, -0.43, 0) * legs},
           {side + "ToeBase", Vec3(0, -0.07, 0.14) * legs}},
          {0, 0, 0.05});
  }
  const JointIndex chest = chain(hips, {{"Spine", {0, 0.1, 0}}, {"Chest", {0, 0.2, 0}}}, Vec3(0));
  chain(chest, {{"Neck", {0, 0.2, 0}}, {"Head", {0, 0.1, 0}}}, {0, 0.15, 0});
  for (const auto& [side, x] : sides) {
    chain(chest,
          {{side + "Shoulder", {0.05 * x, 0.15, 0}},
           {side + "Arm", {0.15 * x, 0, 0}},
           {side + "ForeArm", {0.3 * x, 0, 0}},
           {side + "Hand", {0.25 * x, 0, 0}}},
          {0.15 * x, 0, 0});
  }
  return skeleton;
}

std::shared_ptr<const Capture> animated(const Skeleton& skeleton, double seconds, double rate,
                                        const Animation& animate) {
  Clip clip{skeleton, rate, Tracks(skeleton, static_cast<std::size_t>(std::lround(seconds * rate)) + 1)};
  for (std::size_t frame = 0; frame < clip.frames(); ++frame) {
    Pose pose = rest_pose(skeleton);
    animate(static_cast<double>(frame) / rate, pose);
    clip.tracks.write(frame, pose);
  }
  return std::make_shared<const Capture>(make_capture("made.bvh", std::move(clip), 0, map_humanoid(skeleton).map));
}

std::shared_ptr<const Capture> glider(double degrees_a_second, double rate) {
  return animated(stick(), 4, rate, [=](double seconds, Pose& pose) {
    pose.set(0, {Vec3(0, 1, seconds), yaw_rotation(to_radians(degrees_a_second * seconds))});
  });
}

std::filesystem::path real_clip_path(const std::string& name) {
  const char* folder = std::getenv("MOCAPD_CLIPS");  // NOLINT(concurrency-mt-unsafe): nothing sets any.
  return std::filesystem::path(folder ? folder : "/usr/share/assimp/models/BVH") / (name + ".bvh");
}

std::shared_ptr<const Capture> real_capture(const std::string& name) {
  static std::map<std::string, std::shared_ptr<const Capture>> loaded;
  if (!loaded.contains(name)) {
    ClipFile file = read_clip_file(real_clip_path(name));
    const Survey survey = survey_clip(file, {});
    loaded[name] = std::make_shared<const Capture>(to_capture(name, std::move(file.clip), survey));
  }
  return loaded[name];
}

std::shared_ptr<const Timeline> compile(const std::shared_ptr<const Capture>& capture, const Playlist& playlist,
                                        const std::vector<std::shared_ptr<const Capture>>& others,
                                        const Timeline* earlier) {
  // An earlier timeline has parts to share only where the takes are the same ones.
  std::map<std::pair<std::string, bool>, std::shared_ptr<const Take>> made;
  for (std::size_t n = 0; earlier != nullptr && n < earlier->items().size(); ++n) {
    const Item& item = earlier->playlist().items[n];
    made[{item.clip, item.mirror}] = earlier->play(earlier->items()[n].first_play).cut->take;
  }
  std::vector<std::shared_ptr<const Take>> takes;
  for (const Item& item : playlist.items) {
    const auto other = std::ranges::find_if(others, [&](const auto& one) { return one->rig->file_name == item.clip; });
    std::shared_ptr<const Take>& take = made[{item.clip, item.mirror}];
    if (!take) {
      take =
          std::make_shared<const Take>(make_take(other == others.end() ? capture : *other, *capture->rig, item.mirror));
    }
    takes.push_back(take);
  }
  return std::make_shared<const Timeline>(capture->rig, playlist, takes, earlier);
}

Figure figure_at(const Timeline& timeline, double seconds) {
  Figure figure(timeline.rig().skeleton);
  timeline.sample(timeline.moment_after(Seconds(seconds)), {}, figure);
  return figure;
}

Pose world_at(const Timeline& timeline, double seconds) {
  return to_world(timeline.rig().skeleton, figure_at(timeline, seconds).pose);
}

double heading_of(const Quat& rotation) {
  const Vec3 forward = rotation * Vec3(0, 0, 1);
  return to_degrees(std::atan2(forward.x, forward.z));
}

}  // namespace mocapd::testing
