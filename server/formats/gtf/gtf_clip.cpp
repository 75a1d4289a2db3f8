#include "formats/gtf/gtf_clip.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "formats/model_files.hpp"
#include "formats/repair/bone_recovery.hpp"
#include "support/encoding.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

void add_textures(const Gtf& gtf, const std::filesystem::path& path, Model& model, std::vector<std::string>& warnings,
                  std::vector<std::size_t>& indices) {
  for (const Gtf::Mesh& mesh : gtf.meshes) {
    for (const auto& field : mesh.textures) {
      const std::string name = decode_text({field.begin(), std::ranges::find(field, '\0')});
      const auto known = std::ranges::find(model.textures, name, &Texture::name);
      indices.push_back(static_cast<std::size_t>(known - model.textures.begin()));
      if (known == model.textures.end()) model.textures.push_back({name, read_texture(path, name, warnings)});
    }
  }
}

Vertex vertex_of(const Gtf::Mesh& mesh, std::size_t index, std::uint32_t first_bone) {
  Vertex vertex{mesh.vertices[index]};
  for (const auto& [bone, weight] : mesh.skinned != 0 ? mesh.weights[index] : std::vector<Gtf::Weight>()) {
    vertex.influences.push_back({first_bone + static_cast<std::uint32_t>(bone), weight});
  }
  normalise(vertex.influences, first_bone);
  return vertex;
}

/// A model's vertex has one UV and its mesh one texture, so both are split where the file's have more.
void add_meshes(const Gtf::Mesh& source, const std::string& name, std::uint32_t first_bone,
                const std::vector<std::size_t>& textures, Model& model) {
  Mesh whole{name};
  for (std::size_t index = 0; index < source.vertices.size(); ++index) {
    whole.vertices.push_back(vertex_of(source, index, first_bone));
  }
  whole.indices.assign(source.indices.begin(), source.indices.end());
  smooth_normals(whole);
  if (source.uv_indices.empty()) return whole.indices.empty() ? void() : model.meshes.push_back(std::move(whole));

  const auto uv_of = [&](std::size_t corner) {
    return source.uvs[static_cast<std::size_t>(source.uv_indices[corner])];
  };
  std::map<std::size_t, std::vector<std::size_t>> corners_by_texture;
  for (std::size_t corner = 0; corner < source.indices.size(); ++corner) {
    const float number = uv_of(corner - corner % 3).z;
    corners_by_texture[textures.empty() || number < 0 ? Material::kNoTexture
                                                      : textures[static_cast<std::size_t>(number)]]
        .push_back(corner);
  }
  for (const auto& [texture, corners] : corners_by_texture) {
    Mesh& mesh = model.meshes.emplace_back(Mesh{name, {.name = name, .texture = texture}});
    std::map<std::pair<std::int32_t, std::int32_t>, std::uint32_t> split;
    for (const std::size_t corner : corners) {
      split.emplace(std::pair(source.indices[corner], source.uv_indices[corner]), 0);
    }
    for (auto& [pair, index] : split) {
      index = static_cast<std::uint32_t>(mesh.vertices.size());
      const Vec3& uv = source.uvs[static_cast<std::size_t>(pair.second)];
      mesh.vertices.emplace_back(whole.vertices[static_cast<std::size_t>(pair.first)]).uv = {uv.x, 1 - uv.y};
    }
    for (const std::size_t corner : corners) {
      mesh.indices.push_back(split[{source.indices[corner], source.uv_indices[corner]}]);
    }
  }
}

/// A mesh that has fewer frames than the others holds its last.
void add_bones(const Gtf::Mesh& mesh, const std::string& name, std::size_t frames, std::vector<LooseBone>& bones) {
  if (mesh.skinned == 0) return bones.push_back({name, std::vector<Transform>(frames)});
  const auto count = static_cast<std::size_t>(mesh.bones);
  for (std::size_t index = 0; index < count; ++index) {
    LooseBone& bone = bones.emplace_back(LooseBone{fmt::format("{}_bone{}", name, index)});
    for (std::size_t frame = 0; frame < frames; ++frame) {
      const auto& [translation, q] =
          mesh.moves[std::min(frame, static_cast<std::size_t>(mesh.frames) - 1) * count + index];
      bone.moves.push_back({translation, glm::normalize(Quat(q[3], q[0], q[1], q[2]))});
    }
  }
}

Gtf::Mesh gtf_mesh(const Mesh& mesh, const Model& model, std::size_t& textures) {
  Gtf::Mesh written{.indices = {mesh.indices.begin(), mesh.indices.end()}, .skinned = 1};
  for (const Vertex& vertex : mesh.vertices) {
    written.vertices.push_back(vertex.position);
    std::vector<Gtf::Weight>& weights = written.weights.emplace_back();
    for (const auto& [joint, weight] : vertex.influences) weights.push_back({static_cast<float>(joint), weight});
  }
  if (mesh.material.texture == Material::kNoTexture) return written;
  std::array<char, 25>& field = written.textures.emplace_back();
  std::ranges::copy(cut_to(model.textures[mesh.material.texture].name, field.size() - 1), field.begin());
  for (const Vertex& vertex : mesh.vertices) written.uvs.emplace_back(vertex.uv.x, 1 - vertex.uv.y, textures);
  written.uv_indices = written.indices;
  ++textures;
  return written;
}

/// Each mesh numbers its own bones. It gets those of the `joints` that move it, or else all of them.
void add_motion(Gtf::Mesh& mesh, const std::vector<Gtf::Move>& moves, std::size_t joints, bool with_all_joints) {
  std::map<float, float> numbers;
  for (JointIndex joint = 0; with_all_joints && joint < joints; ++joint) numbers[static_cast<float>(joint)];
  for (const std::vector<Gtf::Weight>& weights : mesh.weights) {
    for (const Gtf::Weight& weight : weights) numbers[weight.bone];
  }
  for (auto& [joint, number] : numbers) number = static_cast<float>(mesh.bones++);
  for (std::vector<Gtf::Weight>& weights : mesh.weights) {
    for (Gtf::Weight& weight : weights) weight.bone = numbers[weight.bone];
  }
  for (std::size_t first = 0; first < moves.size(); first += joints, ++mesh.frames) {
    for (const auto& [joint, number] : numbers) mesh.moves.push_back(moves[first + static_cast<std::size_t>(joint)]);
  }
}

}  // namespace

ClipFile clip_from_gtf(Gtf gtf, const std::filesystem::path& path) {
  ClipFile file{.format = "gtf"};
  Model model;
  std::vector<std::size_t> textures;
  add_textures(gtf, path, model, file.warnings, textures);
  const Gtf::Mesh& longest = *std::ranges::max_element(gtf.meshes, {}, &Gtf::Mesh::frames);
  std::vector<LooseBone> bones;
  for (std::size_t index = 0; index < gtf.meshes.size(); ++index) {
    const std::string name = fmt::format("mesh{}", index);
    add_meshes(gtf.meshes[index], name, static_cast<std::uint32_t>(bones.size()), textures, model);
    add_bones(gtf.meshes[index], name, static_cast<std::size_t>(std::max(longest.frames, 1)), bones);
  }
  constexpr int kRateOfAStill = 30;
  file.clip = recover_bones(bones, std::move(model), longest.rate > 0 ? longest.rate : kRateOfAStill);
  file.gtf = std::make_shared<Gtf>(std::move(gtf));
  return file;
}

Gtf gtf_from(const Performance& performance, std::vector<std::string>& warnings) {
  const std::size_t bones = performance.skeleton.size();
  std::vector<Gtf::Move> moves;
  moves.reserve(performance.frames * bones);
  Pose first;
  Pose world(bones);
  performance.for_each_frame([&](std::size_t index, const PerformedFrame& frame) {
    to_world(performance.skeleton, frame.pose, world);
    for (Vec3& position : world.positions) position += Vec3(frame.origin);
    if (index == 0) first = world;
    for (JointIndex joint = 0; joint < bones; ++joint) {
      const auto [shift, q] = index == 0 ? Transform() : world[joint] * inverse(first[joint]);
      moves.push_back({shift, {q.x, q.y, q.z, q.w}});
    }
  });

  const auto rate = static_cast<std::int32_t>(std::max(std::lround(performance.rate), 1L));
  if (std::abs(rate / performance.rate - 1) > 1e-4) {
    warnings.push_back(fmt::format("GTF has whole frame rates, so {:.6g} Hz is written as {}; --rate resamples",
                                   performance.rate, rate));
  }
  const Model model = posed(model_for(performance), first);
  for (const Texture& texture : model.textures) {
    warnings.push_back("it only names its texture, so put " + in_quotes(texture.name) + " beside it");
  }
  Gtf gtf;
  std::size_t textures = 0;
  for (const Mesh& mesh : model.meshes) {
    Gtf::Mesh& written = gtf.meshes.emplace_back(gtf_mesh(mesh, model, textures));
    written.rate = rate;
    add_motion(written, moves, bones, model.meshes.size() == 1);
  }
  return gtf;
}

}  // namespace mocapd
