#include "support/text_file.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <iterator>
#include <system_error>

#include <fmt/format.h>
#include <utf8.h>

#include "support/error.hpp"
#include "support/parallel.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kBytesATask = std::size_t{4} << 20U;

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) -> char32_t {
    if (at + 1 >= bytes.size()) return 0;
    const auto first = static_cast<unsigned char>(bytes[at]);
    const auto second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? first * 256U + second : second * 256U + first;
  };
  std::string text;
  text.reserve(bytes.size() / 2);
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if (code >> 10U == 0x36 && unit(at + 2) >> 10U == 0x37) {
      at += 2;
      code = 0x10000 + ((code & 0x3FFU) << 10U) + (unit(at) & 0x3FFU);
    } else if (code >> 11U == 0x1B) {  // Half of a surrogate pair.
      code = 0xFFFD;
    }
    utf8::unchecked::append(code, std::back_inserter(text));
  }
  return text;
}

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

std::string_view decode_text(std::string_view bytes, std::string& storage) {
  // Without a mark, UTF-16 shows in the zero half of its first character.
  const bool little = bytes.starts_with("\xFF\xFE") || (bytes.size() > 1 && bytes[0] != 0 && bytes[1] == 0);
  const bool big = bytes.starts_with("\xFE\xFF") || (bytes.size() > 1 && bytes[0] == 0 && bytes[1] != 0);
  if (little || big) {
    storage = from_utf16(bytes, big);
    bytes = storage;
  }
  while (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  const std::size_t last = bytes.find_last_not_of(std::string_view("\x1A\0 \t\r\n", 6));
  return bytes.substr(0, last == std::string_view::npos ? 0 : last + 1);
}

TextFile::TextFile(const std::filesystem::path& path, std::size_t max_bytes) : source_{path.string(), {}} {
  const auto unreadable = [&](const std::string& reason) {
    return InputError(Fault::BadFile, fmt::format("{}: cannot be read: {}", source_.name, reason));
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
  source_.text = decode_text(bytes(), converted_);
}

}  // namespace mocapd
