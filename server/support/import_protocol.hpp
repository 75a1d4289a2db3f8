#pragma once

// What the server and its child process, mocapd-import, have to agree on.

#include <string_view>

namespace mocapd {

/// The first bytes of a binary FBX file.
inline constexpr std::string_view kFbxMagic = "Kaydara FBX Binary";

// The child's exit codes.
inline constexpr int kImportRefused = 1;  ///< The reason is on its standard error.
inline constexpr int kImportMisused = 2;
inline constexpr int kImportOutOfMemory = 3;

}  // namespace mocapd
