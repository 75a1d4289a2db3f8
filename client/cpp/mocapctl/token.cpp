#include "token.hpp"

#include <cstdlib>
#include <iterator>
#include <optional>
#include <stdexcept>

#include <utf8.h>

#include "io.hpp"
#include "trim.hpp"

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
  const std::string_view token = text ? secret_in(*text) : std::string_view();
  if (!text || token.find('\0') != std::string_view::npos) {
    throw std::runtime_error(name_of_file(file) + " cannot be read as a token; save it as UTF-8");
  }
  if (token.empty()) throw std::runtime_error(name_of_file(file) + " holds no token");
  return std::string(token);
}

}  // namespace mocapd::ctl
