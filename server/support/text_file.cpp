#include "support/text_file.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <iterator>
#include <system_error>

#include <fmt/format.h>

#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "trim.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kBytesATask = std::size_t{4} << 20U;

}  // namespace

Source::Position Source::position_of(std::size_t offset) const {
  Position position;
  for (std::size_t at = 0; at < offset && at < text.size(); ++at) {
    if (text[at] == '\n' || (text[at] == '\r' && !text.substr(at).starts_with("\r\n"))) {
      position = {position.line + 1, 1};
    } else if ((static_cast<unsigned char>(text[at]) & 0xC0U) != 0x80) {
      ++position.column;
    }
  }
  return position;
}

std::string Source::locate(std::size_t offset) const {
  const Position position = position_of(offset);
  return fmt::format("{}:{}:{}", name, position.line, position.column);
}

std::string_view text_of_file(std::string_view bytes, std::string& storage) {
  return without_padding(decode_text(bytes, storage));
}

TextFile::TextFile(const std::filesystem::path& path, std::size_t max_bytes)
    : bytes_(path, max_bytes), source_{path.string(), text_of_file(bytes_.view(), converted_)} {}

FileBytes::FileBytes(const std::filesystem::path& path, std::size_t max_bytes) {
  const auto unreadable = [&](const std::string& reason) {
    return InputError(Fault::BadFile, fmt::format("{}: cannot be read: {}", path.string(), reason));
  };
  std::error_code failure;
  const std::uintmax_t size = std::filesystem::file_size(path, failure);
  if (failure) throw unreadable(failure == std::errc::not_supported ? "Not a regular file" : failure.message());
  if (size > max_bytes) throw unreadable(fmt::format("it has {} bytes, and the limit is {}", size, max_bytes));

  // Read and not mapped: a mapped file that someone shortens would kill the process.
  bytes_ = std::make_unique_for_overwrite<char[]>(size);  // NOLINT(modernize-avoid-c-arrays)
  parallel_for(size / kBytesATask + 1, [&](std::size_t task) {
    const std::size_t first = task * kBytesATask;
    std::ifstream file(path, std::ios::binary);
    file.seekg(static_cast<std::streamoff>(first));
    file.read(bytes_.get() + first, static_cast<std::streamsize>(std::min<std::size_t>(kBytesATask, size - first)));
    if (!file) throw unreadable(file.eof() ? "it became shorter meanwhile" : std::generic_category().message(errno));
  });
  size_ = size;
}

}  // namespace mocapd
