#pragma once

#include <string>
#include <string_view>

namespace mocapd::ctl {

/// Writes to standard output and flushes. Returns false if the reader has gone, and throws for any other failure.
bool print(std::string_view text);

/// Writes one line to standard error, with control characters escaped.
void warn(std::string_view message);

/// The bytes of a file of at most 4 MiB. `-` is standard input.
std::string read_file(const std::string& path);

/// What a message calls the file that `read_file` reads.
std::string name_of_file(const std::string& path);

}  // namespace mocapd::ctl
