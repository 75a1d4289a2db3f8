#include "base64.hpp"

#include <cstdint>

namespace mocapd::ctl {

std::string to_base64(std::string_view bytes) {
  constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  for (std::size_t start = 0; start < bytes.size(); start += 3) {
    const std::string_view group = bytes.substr(start, 3);
    std::uint32_t bits = 0;
    for (const char byte : group) bits = (bits << 8) | static_cast<unsigned char>(byte);
    bits <<= 8 * (3 - group.size());
    for (std::size_t digit = 0; digit <= group.size(); ++digit) {
      text[start / 3 * 4 + digit] = alphabet[(bits >> (18 - 6 * digit)) & 0x3F];
    }
  }
  return text;
}

}  // namespace mocapd::ctl
