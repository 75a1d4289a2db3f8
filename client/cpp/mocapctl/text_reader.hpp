#pragma once

#include <functional>
#include <string>

namespace mocapd::ctl {

/// Gives the text of a file, or of standard input for `-`. Only a server knows how to turn its bytes into text.
using TextReader = std::function<std::string(const std::string& path)>;

}  // namespace mocapd::ctl
