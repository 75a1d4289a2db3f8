#include "importer/utf8_name.hpp"

#include <array>
#include <bit>

namespace mocapd {
namespace {

/// The bytes that the first character takes, or 0 if it is not UTF-8.
std::size_t character_size(std::string_view bytes) {
  const auto lead = static_cast<unsigned char>(bytes.front());
  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  if (size == 0) return 1;
  if (size == 1 || size > 4 || size > bytes.size()) return 0;
  char32_t code = lead & (0x7FU >> size);
  for (const char byte : bytes.substr(1, size - 1)) {
    if (std::countl_one(static_cast<unsigned char>(byte)) != 1) return 0;
    code = code << 6U | (static_cast<unsigned char>(byte) & 0x3FU);
  }
  constexpr std::array<char32_t, 3> kLeastCodes{0x80, 0x800, 0x10000};
  const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code >= kLeastCodes[size - 2] && code <= 0x10FFFF && !is_surrogate ? size : 0;
}

}  // namespace

std::string utf8_name(std::string_view bytes) {
  std::string name;
  while (!bytes.empty()) {
    const auto lead = static_cast<unsigned char>(bytes.front());
    const std::size_t size = character_size(bytes);
    if (size == 0) {
      name += {static_cast<char>(0xC0U | lead >> 6U), static_cast<char>(0x80U | (lead & 0x3FU))};
    } else {
      name += lead < ' ' ? " " : bytes.substr(0, size);
    }
    bytes.remove_prefix(size == 0 ? 1 : size);
  }
  return name;
}

}  // namespace mocapd
