#pragma once

#include <string>

namespace mocapd::ctl {

/// The token in `file`, or if no file is named, in the environment variable, where it may be empty.
/// A file is UTF-8, or UTF-16 with a byte order mark. The mark, white space and padding are dropped.
std::string find_token(const std::string& file, const char* variable);

}  // namespace mocapd::ctl
