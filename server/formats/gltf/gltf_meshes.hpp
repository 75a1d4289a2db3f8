#pragma once

#include "formats/gltf/gltf_document.hpp"
#include "formats/gltf/gltf_rig.hpp"
#include "motion/model.hpp"

namespace mocapd {

/// Every mesh that the skeleton moves. Null if there is none.
std::shared_ptr<const Model> read_gltf_model(GltfDocument& document, const GltfRig& rig);

}  // namespace mocapd
