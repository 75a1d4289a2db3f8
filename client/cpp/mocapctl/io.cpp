#include "io.hpp"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "platform.hpp"
#include "text.hpp"

namespace mocapd::ctl {
namespace {

/// The longest line that the control port takes.
constexpr std::size_t max_file_size = std::size_t{4} << 20;

}  // namespace

bool print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return true;
  if (reader_has_gone()) return false;
  throw std::system_error(errno, std::generic_category(), "cannot write the output");
}

void warn(std::string_view message) { std::fputs(("mocapctl: " + printable(message) + '\n').c_str(), stderr); }

std::string read_text_file(const std::string& path) {
  std::string bytes(max_file_size + 1, '\0');
  std::FILE* const file = path == "-" ? stdin : open_to_read(path);
  if (!file) throw std::system_error(errno, std::generic_category(), "cannot open " + path);
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file));
  const int error = std::ferror(file) != 0 ? errno : 0;
  if (file != stdin) std::fclose(file);

  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot read " + path);
  if (bytes.size() > max_file_size) throw std::runtime_error(path + " is over the limit of 4 MiB");
  return to_utf8(bytes);
}

std::string find_token(const std::string& file, const char* variable) {
  if (file.empty()) {
    const char* const token = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): nothing sets one.
    return token ? token : "";
  }
  constexpr const char* blanks = " \t\r\n";
  const std::string text = read_text_file(file);
  const auto first = text.find_first_not_of(blanks);
  if (first == std::string::npos) throw std::runtime_error(file + " holds no token");
  return text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

}  // namespace mocapd::ctl
