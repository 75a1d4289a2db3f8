#include "token.hpp"

#include <cstdlib>
#include <iterator>
#include <optional>
#include <stdexcept>

#include <utf8.h>

#include "io.hpp"

namespace mocapd::ctl {
namespace {

std::optional<std::string> from_utf16(std::string_view bytes, bool is_big_endian) {
  if (bytes.size() % 2 != 0) return std::nullopt;
  std::u16string units;
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    const auto first = static_cast<unsigned char>(bytes[at]);
    const auto second = static_cast<unsigned char>(bytes[at + 1]);
    units += static_cast<char16_t>(is_big_endian ? (first << 8) | second : (second << 8) | first);
  }
  std::string text;
  try {
    utf8::utf16to8(units.begin(), units.end(), std::back_inserter(text));
  } catch (const utf8::exception&) {
    return std::nullopt;
  }
  return text;
}

/// The encoding is never guessed at, since a wrong guess would give another token than the server has.
std::optional<std::string> decode_token_file(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return from_utf16(bytes.substr(2), false);
  if (bytes.starts_with("\xFE\xFF")) return from_utf16(bytes.substr(2), true);
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  if (!utf8::is_valid(bytes.begin(), bytes.end())) return std::nullopt;
  return std::string(bytes);
}

}  // namespace

std::string find_token(const std::string& file, const char* variable) {
  if (file.empty()) {
    const char* const token = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): nothing sets one.
    return token ? token : "";
  }
  const auto text = decode_token_file(read_file(file));
  if (!text || text->find('\0') != std::string::npos) {
    throw std::runtime_error(name_of_file(file) + " cannot be read as a token; save it as UTF-8");
  }
  constexpr const char* blanks = " \t\r\n";
  const auto first = text->find_first_not_of(blanks);
  if (first == std::string::npos) throw std::runtime_error(name_of_file(file) + " holds no token");
  return text->substr(first, text->find_last_not_of(blanks) + 1 - first);
}

}  // namespace mocapd::ctl
