#pragma once

#include <string>
#include <string_view>

namespace mocapd::ctl {

/// Writes to standard output and flushes. Returns false if the reader has gone, and throws for any other failure.
bool print(std::string_view text);

/// Writes one line to standard error, with control characters escaped.
void warn(std::string_view message);

/// A file of at most 4 MiB, as UTF-8. `-` is standard input.
std::string read_text_file(const std::string& path);

/// The token in `file`, or if no file is named, in the environment variable. It may be empty.
std::string find_token(const std::string& file, const char* variable);

}  // namespace mocapd::ctl
