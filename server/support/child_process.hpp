#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

namespace mocapd {

struct ChildResult {
  int exit_code = 0;
  int signal = 0;  ///< The one that ended it, or 0.
  std::string output;
  std::string errors;
};

/// Runs a program to its end, with `input` as its standard input and none of this process's other files or secrets.
/// Output beyond `most_bytes` is left out. A stop kills it and throws Cancelled. Throws std::system_error if it cannot
/// be started.
ChildResult run_child(const std::filesystem::path& program, std::vector<std::string> arguments, std::string_view input,
                      std::size_t most_bytes, const std::stop_token& stop);

/// Where a program of this name would be, in the folder of the one that is running.
std::filesystem::path program_beside_this(const std::string& name);

}  // namespace mocapd
