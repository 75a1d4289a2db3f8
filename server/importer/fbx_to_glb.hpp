#pragma once

#include <ostream>
#include <string>

namespace mocapd {

/// Writes an FBX file as binary glTF, in its own units and axes. It throws `Refusal` before it writes anything.
void fbx_to_glb(std::string file, std::ostream& out);

}  // namespace mocapd
