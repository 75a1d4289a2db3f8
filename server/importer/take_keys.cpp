#include "importer/take_keys.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "importer/assimp_scene.hpp"
#include "importer/fbx_edits.hpp"
#include "importer/morph_targets.hpp"

namespace mocapd {
namespace {

/// assimp makes every axis negative when the scale mirrors, and none otherwise, and turns the rotation to match.
Trs with_signs_of(const Vector& rest_scale, Trs key) {
  Vector flips;
  for (unsigned axis = 0; axis < 3; ++axis) flips[axis] = key.scale[axis] * rest_scale[axis] < 0 ? -1 : 1;
  if (flips.x + flips.y + flips.z != -1) return key;
  const Vector axis = (flips + Vector(1)) / 2.0;
  key.rotation = key.rotation * Rotation(0, axis.x, axis.y, axis.z);
  key.scale = key.scale.SymMul(flips);
  return key;
}

Keys<Trs> transform_keys(const aiNodeAnim& channel, const FbxModel& model, double origin) {
  // assimp gives an FBX node's three properties the same times.
  Keys<Trs> keys;
  const unsigned count = std::min({channel.mNumPositionKeys, channel.mNumRotationKeys, channel.mNumScalingKeys});
  for (unsigned key = 0; key < count; ++key) {
    const aiQuaternion& turn = channel.mRotationKeys[key].mValue;
    const Trs value{static_cast<Vector>(channel.mPositionKeys[key].mValue),
                    Rotation(turn.w, turn.x, turn.y, turn.z).Normalize(),
                    static_cast<Vector>(channel.mScalingKeys[key].mValue)};
    if (!std::isfinite(value.translation.SquareLength() + value.rotation.w + value.scale.SquareLength())) {
      throw Refusal::damaged("a key of \"" + model.name + "\" is not a number");
    }
    keys.times.push_back(origin + channel.mPositionKeys[key].mTime);
    keys.values.push_back(with_signs_of(model.own.scale, value));
  }
  return keys;
}

std::vector<Keys<double>> weight_keys(const aiMeshMorphAnim& channel, const std::vector<BlendShape>& targets,
                                      double origin) {
  std::map<std::size_t, Keys<double>> by_channel;
  for (const aiMeshMorphKey& key : elements(channel.mKeys, channel.mNumKeys)) {
    for (unsigned n = 0; n < key.mNumValuesAndWeights; ++n) {
      if (!std::isfinite(key.mWeights[n])) throw Refusal::damaged("a key of a blend shape is not a number");
      Keys<double>& keys = by_channel[key.mValues[n]];
      keys.times.push_back(origin + key.mTime);
      keys.values.push_back(key.mWeights[n]);
    }
  }
  std::vector<Keys<double>> result;
  result.reserve(targets.size());
  for (const BlendShape& target : targets) result.push_back(by_channel[target.channel]);
  return result;
}

TakeKeys keys_of(const aiAnimation& animation, const FbxTake& take, const FbxOutline& outline, const NodeTree& nodes) {
  std::map<std::optional<std::size_t>, const aiNodeAnim*> transforms;
  for (const aiNodeAnim* channel : elements(animation.mChannels, animation.mNumChannels)) {
    if (channel->mNumPositionKeys > 0) transforms[label_in(channel->mNodeName.C_Str())] = channel;
  }
  std::map<std::optional<std::size_t>, const aiMeshMorphAnim*> weights;
  for (const aiMeshMorphAnim* channel : elements(animation.mMorphMeshChannels, animation.mNumMorphMeshChannels)) {
    weights.try_emplace(label_in(channel->mName.C_Str()), channel);
  }

  TakeKeys keys{&take};
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    const SceneNode& node = nodes[index];
    if (transforms.contains(node.label)) {
      keys.nodes.push_back({transform_keys(*transforms[node.label], *node.model, take.origin), index});
    }
    if (!weights.contains(node.label)) continue;
    const std::vector<BlendShape> targets = morph_targets_of(node, outline);
    if (!targets.empty()) keys.morphs.push_back({index, weight_keys(*weights[node.label], targets, take.origin)});
  }
  return keys;
}

/// The last key at or before a time, and the share of the way from it to the next.
std::pair<std::size_t, double> place_among(const std::vector<double>& times, double time, double slack) {
  const auto after = static_cast<std::size_t>(std::ranges::upper_bound(times, time + slack) - times.begin());
  if (after == 0) return {0, 0};
  const std::size_t key = after - 1;
  if (after == times.size() || time - times[key] <= slack) return {key, 0};
  return {key, (time - times[key]) / (times[after] - times[key])};
}

}  // namespace

std::vector<const std::vector<double>*> TakeKeys::all_times() const {
  std::vector<const std::vector<double>*> all;
  all.reserve(nodes.size());
  for (const NodeKeys& keys : nodes) all.push_back(&keys.times);
  for (const MorphKeys& morph : morphs) {
    for (const Keys<double>& keys : morph.targets) {
      if (!keys.times.empty()) all.push_back(&keys.times);
    }
  }
  return all;
}

std::vector<TakeKeys> keys_of_takes(const aiScene& scene, const FbxOutline& outline, const NodeTree& nodes) {
  std::vector<TakeKeys> takes;
  for (const aiAnimation* animation : elements(scene.mAnimations, scene.mNumAnimations)) {
    const std::optional<std::size_t> label = label_in(animation->mName.C_Str());
    if (!label || *label >= outline.takes.size()) throw Refusal::damaged("a take has no usable name");
    TakeKeys keys = keys_of(*animation, outline.takes[*label], outline, nodes);
    if (!keys.all_times().empty()) takes.push_back(std::move(keys));
  }
  std::ranges::sort(takes, {}, &TakeKeys::take);
  return takes;
}

Trs transform_at(const Keys<Trs>& keys, double time, double slack, const AxisOrder& order) {
  const auto [key, share] = place_among(keys.times, time, slack);
  const Trs& from = keys.values[key];
  if (share == 0) return from;
  const Trs& to = keys.values[key + 1];
  return {from.translation + (to.translation - from.translation) * share,
          mix_angles(from.rotation, to.rotation, share, order), from.scale + (to.scale - from.scale) * share};
}

double weight_at(const Keys<double>& keys, double time, double slack) {
  const auto [key, share] = place_among(keys.times, time, slack);
  return share == 0 ? keys.values[key] : std::lerp(keys.values[key], keys.values[key + 1], share);
}

}  // namespace mocapd
