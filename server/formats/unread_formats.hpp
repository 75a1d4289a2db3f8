#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace mocapd {

/// For a file whose extension is that of a motion format which mocapd does not read: a message that names the file,
/// and says what to do with it.
std::optional<std::string> why_unread(const std::filesystem::path& path);

}  // namespace mocapd
