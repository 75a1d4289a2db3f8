#pragma once

#include "formats/gltf/gltf_document.hpp"
#include "formats/gltf/gltf_rig.hpp"
#include "motion/clip.hpp"

namespace mocapd {

/// One animation as frames of the rig's skeleton. It takes its joints and curves, times its frames, from `room`, and
/// throws InputError if that is too little.
Clip read_gltf_animation(GltfDocument& document, const GltfRig& rig, const tinygltf::Animation& animation,
                         std::size_t& room);

}  // namespace mocapd
