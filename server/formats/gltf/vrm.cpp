#include "formats/gltf/vrm.hpp"

#include "rig/expression_names.hpp"
#include "rig/mapping/humanoid_map.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

using tinygltf::Value;

/// VRM 0 names the bones as mocapd does. VRM 1 calls the first two of a thumb by other names.
std::string vrm_name_of(const Bone& bone, bool is_version_1) {
  std::string name = bone.name();
  name[0] = to_lower(name[0]);
  const std::string side = bone.side == Side::Left ? "left" : "right";
  if (is_version_1 && bone.part == finger_part(0, 0)) return side + "ThumbMetacarpal";
  if (is_version_1 && bone.part == finger_part(0, 1)) return side + "ThumbProximal";
  return name;
}

/// `table` has an object with a `node` under the name of each bone.
std::map<std::string, int> bones_in(const GltfSource& source, const Value& table, bool is_version_1) {
  std::map<std::string, int> bones;
  for (const Bone& bone : all_bones()) {
    // Early files of version 1 still have the old names of the thumb.
    const bool has_old_thumb = table.Has("leftThumbIntermediate") || table.Has("rightThumbIntermediate");
    const int node = index_in(member(member(table, vrm_name_of(bone, is_version_1 && !has_old_thumb)), "node"));
    if (node < 0) continue;
    source.at(source->nodes, node, "node");
    bones[bone.name()] = node;
  }
  return bones;
}

Vrm read_version_0(const GltfSource& source, const Value& root) {
  constexpr double kFullWeight = 100;
  Value::Object table;
  for (const Value& bone : elements_of(member(member(root, "humanoid"), "humanBones"))) {
    table[string_of(member(bone, "bone"))] = bone;
  }
  Vrm vrm{.bones = bones_in(source, Value(std::move(table)), false), .faces_minus_z = true};
  for (const Value& group : elements_of(member(member(root, "blendShapeMaster"), "blendShapeGroups"))) {
    const std::optional<std::string_view> preset = vrm_1_expression(string_of(member(group, "presetName")));
    VrmExpression& expression = vrm.expressions.emplace_back();
    expression.name = preset ? *preset : string_of(member(group, "name"));
    for (const Value& bind : elements_of(member(group, "binds"))) {
      expression.binds.push_back({index_in(member(bind, "mesh")), index_in(member(bind, "index")),
                                  number_or(member(bind, "weight"), kFullWeight) / kFullWeight});
    }
  }
  return vrm;
}

/// An avatar and an animation have one layout.
Vrm read_version_1(const GltfSource& source, const Value& root, bool is_animation) {
  Vrm vrm{.bones = bones_in(source, member(member(root, "humanoid"), "humanBones"), true),
          .gaze_node = index_in(member(member(root, "lookAt"), "node")),
          .is_animation = is_animation};
  for (const char* kind : {"preset", "custom"}) {
    for (const auto& [name, entry] : member(member(root, "expressions"), kind).Get<Value::Object>()) {
      VrmExpression& expression = vrm.expressions.emplace_back();
      expression.name = name;
      expression.node = index_in(member(entry, "node"));
      for (const Value& bind : elements_of(member(entry, "morphTargetBinds"))) {
        expression.binds.push_back({source.at(source->nodes, index_in(member(bind, "node")), "node").mesh,
                                    index_in(member(bind, "index")), number_or(member(bind, "weight"), 1)});
      }
    }
  }
  return vrm;
}

}  // namespace

Vrm read_vrm(const GltfSource& source) {
  for (const bool is_animation : {false, true}) {
    const Value& root = extension(source->extensions, is_animation ? "VRMC_vrm_animation" : "VRMC_vrm");
    if (root.IsObject()) return read_version_1(source, root, is_animation);
  }
  const Value& root = extension(source->extensions, "VRM");
  return root.IsObject() ? read_version_0(source, root) : Vrm();
}

}  // namespace mocapd
