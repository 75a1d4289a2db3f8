#pragma once

// glTF 2.0, with VRM and VRMA. In a build without glTF, each of these throws InputError to say so.

#include "formats/clip_file.hpp"
#include "formats/limits.hpp"
#include "formats/performance.hpp"
#include "formats/text/text_output.hpp"

namespace mocapd {

inline constexpr std::string_view kGlbMagic = "glTF";

/// A .gltf or .glb file's first animation, with the others beside it, or else its one pose. Throws InputError.
ClipFile read_gltf(const std::filesystem::path& path, std::string_view bytes,
                   std::size_t most_joint_frames = limits::kGltfJointFrames);

enum class GlbContent { Everything, ModelOnly };

/// The skeleton, its own model or else a mannequin, and the motion. `warnings` gains what other programs will make of
/// it.
void write_glb(const Performance& performance, GlbContent content, const Sink& sink,
               std::vector<std::string>& warnings);
/// The same for several figures in one scene, each under a node of its name, with one animation for them all.
void write_glb(std::span<const NamedPerformance> figures, GlbContent content, const Sink& sink,
               std::vector<std::string>& warnings);

}  // namespace mocapd
