#include "io.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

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

InputFile::InputFile(std::string path) : path_(std::move(path)), file_(path_ == "-" ? stdin : open_to_read(path_)) {
  if (!file_) throw std::system_error(errno, std::generic_category(), "cannot open " + path_);
}

InputFile::~InputFile() {
  if (file_ != stdin) std::fclose(file_);
}

std::string InputFile::read(std::size_t size) {
  std::string bytes(size, '\0');
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file_));
  throw_if_failed();
  return bytes;
}

bool InputFile::is_at_end() {
  const int next = std::fgetc(file_);
  throw_if_failed();
  if (next != EOF) std::ungetc(next, file_);
  return next == EOF;
}

void InputFile::throw_if_failed() const {
  if (std::ferror(file_) != 0) throw std::system_error(errno, std::generic_category(), "cannot read " + path_);
}

std::string read_file(const std::string& path) {
  std::string bytes = InputFile(path).read(max_file_size + 1);
  if (bytes.size() > max_file_size) throw std::runtime_error(path + " is over the limit of 4 MiB");
  return bytes;
}

std::string name_of_file(const std::string& path) { return path == "-" ? "standard input" : path; }

}  // namespace mocapd::ctl
