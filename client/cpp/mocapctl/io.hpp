#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace mocapd::ctl {

/// Writes to standard output and flushes. Returns false if the reader has gone, and throws for any other failure.
bool print(std::string_view text);

/// Writes one line to standard error, with control characters escaped.
void warn(std::string_view message);

/// A path from the command line, which is in UTF-8 on every system.
inline std::filesystem::path path_of(const std::string& utf8) { return std::u8string(utf8.begin(), utf8.end()); }

/// A file that is read in pieces. `-` is standard input. A failure throws `std::system_error`, which names the file.
class InputFile {
 public:
  explicit InputFile(std::string path);
  ~InputFile();
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  /// The next `size` bytes, or as many as are left.
  std::string read(std::size_t size);

  /// Whether no byte is left. On a pipe it waits until that is known.
  bool is_at_end();

 private:
  void throw_if_failed() const;

  std::string path_;
  std::FILE* file_;
};

/// The bytes of a file of at most 4 MiB. `-` is standard input.
std::string read_file(const std::string& path);

/// What a message calls the file that `InputFile` or `read_file` reads.
std::string name_of_file(const std::string& path);

}  // namespace mocapd::ctl
