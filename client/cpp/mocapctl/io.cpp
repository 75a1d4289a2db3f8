#include "io.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "platform.hpp"
#include "text.hpp"

namespace mocapd::ctl {
namespace {

/// In base64, this fits the longest line that the control port takes.
constexpr std::size_t max_file_size = std::size_t{4} << 20;

}  // namespace

bool print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return true;
  if (reader_has_gone()) return false;
  throw std::system_error(errno, std::generic_category(), "cannot write the output");
}

void warn(std::string_view message) { std::fputs(("mocapctl: " + printable(message) + '\n').c_str(), stderr); }

std::string read_file(const std::string& path) {
  std::string bytes(max_file_size + 1, '\0');
  std::FILE* const file = path == "-" ? stdin : open_to_read(path);
  if (!file) throw std::system_error(errno, std::generic_category(), "cannot open " + path);
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file));
  const int error = std::ferror(file) != 0 ? errno : 0;
  if (file != stdin) std::fclose(file);

  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot read " + path);
  if (bytes.size() > max_file_size) throw std::runtime_error(path + " is over the limit of 4 MiB");
  return bytes;
}

std::string name_of_file(const std::string& path) { return path == "-" ? "standard input" : path; }

}  // namespace mocapd::ctl
