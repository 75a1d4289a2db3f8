#pragma once

#include <string>

namespace mocapd {

/// glTF takes only PNG and JPEG, so any other image becomes a PNG. Gives the type, or nothing if it cannot be read.
std::string make_portable(std::string& image);

}  // namespace mocapd
