#include <algorithm>
#include <set>

#include "formats/gltf/gltf.hpp"
#include "formats/gltf/gltf_animation.hpp"
#include "formats/gltf/gltf_meshes.hpp"
#include "formats/limits.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kMostAnimations = 1024;

/// glTF is in metres, but a file that mocapd wrote says which unit it kept, or that it did not know.
std::optional<double> unit_of(const GltfSource& source) {
  const double metres = number_or(own_extra(source->asset.extras, "metres_per_unit"), 1);
  return metres >= 1e-6 && metres <= 1e3 ? std::optional(metres) : std::nullopt;
}

/// What a file says of all its animations. One that the importer made also has its source's axis and warnings.
ClipFile describe_file(GltfSource& source, const GltfRig& rig) {
  for (const tinygltf::Value& warning : elements_of(own_extra(source->asset.extras, "warnings"))) {
    source.warn(printable(string_of(warning)));
  }
  return {.format = "gltf",
          .metres_per_unit = unit_of(source),
          .up = SignedAxis::named(string_of(own_extra(source->asset.extras, "up"))),
          .vrm_bones = rig.humanoid()};
}

bool is_of_another_scene(const tinygltf::Animation& animation, const GltfNodes& nodes) {
  const auto is_hidden = [&](const tinygltf::AnimationChannel& channel) {
    const auto node = static_cast<std::size_t>(channel.target_node);
    return node < nodes.size() && !nodes.is_shown(node);
  };
  return !animation.channels.empty() && std::ranges::all_of(animation.channels, is_hidden);
}

}  // namespace

ClipFile read_gltf(const std::filesystem::path& path, std::string_view bytes, std::size_t most_joint_frames) {
  GltfDocument document(path, bytes);
  if (document->animations.size() > kMostAnimations) {
    document.fail(fmt::format("it has more animations than the limit of {}", kMostAnimations));
  }
  const GltfRig rig(document);
  const Skin skin{.model = read_gltf_model(document, rig), .vrm_nodes = rig.vrm_nodes()};

  std::vector<ClipFile> files;
  std::set<std::string> names;
  const auto add = [&](const tinygltf::Animation& animation, std::size_t number) {
    ClipFile& file = files.emplace_back(describe_file(document, rig));
    file.clip = read_gltf_animation(document, rig, animation, most_joint_frames);
    file.clip.skeleton.skin = skin;
    file.animation = printable(cut_to(animation.name, limits::kNameBytes));
    if (file.animation.empty()) file.animation = std::to_string(number);
    while (!names.insert(file.animation).second) file.animation += fmt::format("_{}", number);
  };
  for (std::size_t number = 0; number < document->animations.size(); ++number) {
    if (!is_of_another_scene(document->animations[number], rig.nodes())) add(document->animations[number], number);
  }
  if (files.empty()) add({}, 0);

  ClipFile first = std::move(files.front());
  first.warnings = std::move(document.warnings);
  std::ranges::move(files.begin() + 1, files.end(), std::back_inserter(first.other_animations));
  return first;
}

}  // namespace mocapd
