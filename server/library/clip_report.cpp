#include "library/clip_report.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "formats/gtf/gtf.hpp"
#include "motion/model.hpp"
#include "motion/segment_shape.hpp"
#include "motion/units.hpp"
#include "support/encoding.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

/// The double that prints as the float does.
double shortest(float value) { return std::strtod(fmt::format("{}", value + 0.0F).c_str(), nullptr); }

OrderedJson to_json(const Vec3& v) { return {shortest(v.x), shortest(v.y), shortest(v.z)}; }

OrderedJson report_joints(const Skeleton& skeleton) {
  const std::vector<SegmentShape> shapes = segment_shapes(skeleton);
  OrderedJson joints = OrderedJson::array();
  for (JointIndex index = 0; index < skeleton.size(); ++index) {
    const Joint& joint = skeleton[index];
    OrderedJson channels = OrderedJson::array();
    for (const Channel channel : joint.channels) channels.push_back(name_of(channel));
    joints.push_back({{"name", joint.name},
                      {"parent", joint.parent == kNoJoint ? OrderedJson() : OrderedJson(skeleton[joint.parent].name)},
                      {"offset", to_json(joint.offset)},
                      {"end_site", joint.end_site ? to_json(*joint.end_site) : OrderedJson()},
                      {"channels", std::move(channels)},
                      {"bone", to_json(shapes[index].bone)},
                      {"box", {{"low", to_json(shapes[index].low)}, {"high", to_json(shapes[index].high)}}}});
  }
  return joints;
}

OrderedJson report_survey(const Survey& survey) {
  constexpr std::array kSources = {"given", "file", "standard", "scaled"};
  const std::string_view unit = unit_name(survey.metres_per_unit);
  return {{"units", unit.empty() ? OrderedJson() : OrderedJson(unit)},
          {"metres_per_unit", survey.metres_per_unit},
          {"units_from", kSources[static_cast<std::size_t>(survey.unit_source)]},
          {"height", shortest(static_cast<float>(survey.height))},
          {"up", survey.up.name()},
          {"floor", shortest(static_cast<float>(survey.floor))},
          {"moves_to_floor", survey.moves_to_floor},
          {"leading_t_pose", survey.first_frame > 0},
          {"first_frame", survey.first_frame},
          {"position_channels", survey.adds_positions ? "add" : "replace"},
          {"in_place", survey.is_in_place},
          {"travel", kTravelNames.at(static_cast<std::size_t>(survey.travel))}};
}

OrderedJson report_humanoid(const Skeleton& skeleton, const Survey& survey) {
  OrderedJson map = OrderedJson::object();
  for (const Bone& bone : all_bones()) {
    if (const JointIndex joint = survey.map(bone.part, bone.side); joint != kNoJoint) {
      map[bone.name()] = skeleton[joint].name;
    }
  }
  return {{"map", std::move(map)}, {"missing", survey.map.missing()}, {"four_legged", survey.four_legged}};
}

OrderedJson report_gtf(const Gtf& gtf) {
  constexpr std::array kLayouts = {"skinned", "textured", "bare"};
  OrderedJson meshes = OrderedJson::array();
  for (const Gtf::Mesh& mesh : gtf.meshes) {
    OrderedJson textures = OrderedJson::array();
    for (const auto& name : mesh.textures) {
      textures.push_back(decode_text({name.begin(), std::ranges::find(name, '\0')}));
    }
    std::size_t most_weights = 0;
    for (const auto& weights : mesh.weights) most_weights = std::max(most_weights, weights.size());
    meshes.push_back({{"name", fmt::format("mesh{}", meshes.size())},
                      {"vertices", mesh.vertices.size()},
                      {"triangles", mesh.indices.size() / 3},
                      {"uvs", mesh.uvs.size()},
                      {"bones", mesh.bones},
                      {"most_weights", most_weights},
                      {"textures", std::move(textures)}});
  }
  return {{"layout", kLayouts.at(static_cast<std::size_t>(gtf.layout))}, {"meshes", std::move(meshes)}};
}

OrderedJson report_model(const Model& model) {
  OrderedJson meshes = OrderedJson::array();
  for (const Mesh& mesh : model.meshes) {
    std::set<std::uint32_t> bones;
    std::size_t most_weights = 0;
    for (const Vertex& vertex : mesh.vertices) {
      most_weights = std::max(most_weights, vertex.influences.size());
      for (const Influence& influence : vertex.influences) bones.insert(influence.joint);
    }
    OrderedJson textures = OrderedJson::array();
    if (mesh.material.texture != Material::kNoTexture) textures.push_back(model.textures[mesh.material.texture].name);
    meshes.push_back({{"name", mesh.name},
                      {"vertices", mesh.vertices.size()},
                      {"triangles", mesh.indices.size() / 3},
                      {"uvs", textures.empty() ? 0 : mesh.vertices.size()},
                      {"bones", bones.size()},
                      {"most_weights", most_weights},
                      {"textures", textures},
                      {"morph_targets", mesh.targets.size()}});
  }
  return {{"meshes", std::move(meshes)}};
}

struct JointRange {
  JointIndex joint = 0;
  float raw = 0;
  float unwrapped = 0;
  OrderedJson channels = OrderedJson::array();
};

}  // namespace

OrderedJson report_on(const std::filesystem::path& path, const ClipFile& file, const Survey& survey) {
  const Clip& clip = file.clip;
  std::size_t channels = 0;
  for (const Joint& joint : clip.skeleton.joints) channels += joint.channels.size();
  OrderedJson report = {{"file", path.string()},
                        {"format", file.format},
                        {"frames", clip.frames()},
                        {"rate", clip.rate},
                        {"duration", clip.duration().count()},
                        {"channels", channels},
                        {"memory_bytes", clip.tracks.least_bytes() + clip.scales.size() * sizeof(Vec3)},
                        {"detected", report_survey(survey)},
                        {"warnings", warnings_about(path, file, survey)},
                        {"humanoid", report_humanoid(clip.skeleton, survey)},
                        {"joints", report_joints(clip.skeleton)},
                        {"curves", names_of(clip.skeleton.curves)}};
  if (clip.skeleton.skin.model) {
    report["model"] = file.gtf ? report_gtf(*file.gtf) : report_model(*clip.skeleton.skin.model);
  }
  if (!file.animation.empty()) report["animations"] = OrderedJson::array({file.animation});
  for (const ClipFile& other : file.other_animations) report["animations"].push_back(other.animation);
  return report;
}

OrderedJson report_ranges(const ClipFile& file, const Survey& survey) {
  const Skeleton& skeleton = file.clip.skeleton;
  std::vector<ChannelRange> ranges;
  ranges.reserve(file.angles.size());
  for (const ChannelAngles& angles : file.angles) ranges.push_back(angles.range_from(survey.first_frame));
  const auto channel_json = [&](const ChannelRange& range) -> OrderedJson {
    return {{"joint", skeleton[range.joint].name},
            {"channel", name_of(range.channel)},
            {"min", shortest(range.low)},
            {"max", shortest(range.high)},
            {"raw", shortest(range.high - range.low)},
            {"unwrapped", shortest(range.unwrapped)}};
  };
  std::map<JointIndex, JointRange> by_joint;
  for (const ChannelRange& range : ranges) {
    JointRange& sum = by_joint.try_emplace(range.joint, JointRange{range.joint}).first->second;
    sum.raw += range.high - range.low;
    sum.unwrapped += range.unwrapped;
    sum.channels.push_back(channel_json(range));
  }
  std::vector<JointRange> ranked;
  ranked.reserve(by_joint.size());
  for (auto& [joint, sum] : by_joint) ranked.push_back(std::move(sum));
  std::ranges::stable_sort(ranked, std::greater(), &JointRange::unwrapped);

  OrderedJson report = {{"joints", OrderedJson::array()}};
  const auto joint_json = [&](const JointRange& sum) -> OrderedJson {
    return {{"joint", skeleton[sum.joint].name}, {"raw", shortest(sum.raw)}, {"unwrapped", shortest(sum.unwrapped)}};
  };
  for (const JointRange& sum : ranked) {
    report["joints"].push_back(joint_json(sum));
    report["joints"].back()["channels"] = sum.channels;
  }
  if (ranked.empty()) return report;
  const auto raw_width = [](const ChannelRange& range) { return range.high - range.low; };
  report["widest_joint"] = {{"raw", joint_json(*std::ranges::max_element(ranked, {}, &JointRange::raw))},
                            {"unwrapped", joint_json(ranked[0])}};
  report["widest_channel"] = {{"raw", channel_json(std::ranges::max(ranges, {}, raw_width))},
                              {"unwrapped", channel_json(std::ranges::max(ranges, {}, &ChannelRange::unwrapped))}};
  return report;
}

}  // namespace mocapd
