#include "support/text.hpp"

#include <algorithm>
#include <charconv>
#include <iterator>
#include <numeric>
#include <vector>

#include <fmt/format.h>
#include <utf8.h>

namespace mocapd {
namespace {

constexpr std::size_t kLongestQuote = 80;
constexpr std::size_t kLongestList = 24;

bool is_continuation(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80; }

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (to_lower(letter) == to_lower(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = to_lower(c);
  return lower;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return to_lower(x) == to_lower(y); });
}

std::string_view cut_to(std::string_view text, std::size_t bytes) {
  std::size_t cut = bytes;
  while (cut < text.size() && cut > 0 && cut + 3 > bytes && is_continuation(text[cut])) --cut;
  return text.substr(0, cut);
}

std::string printable(std::string_view text) {
  std::string valid;
  utf8::replace_invalid(text.begin(), text.end(), std::back_inserter(valid));
  std::string safe;
  for (auto at = valid.begin(); at != valid.end();) {
    const std::uint32_t code = utf8::next(at, valid.end());
    if (code < 0x20 || (code >= 0x7F && code < 0xA0)) {
      safe += fmt::format("\\x{:02x}", code);
    } else {
      utf8::append(code, std::back_inserter(safe));
    }
  }
  return safe;
}

std::string in_quotes(std::string_view text) {
  return '"' + printable(cut_to(text, kLongestQuote)) + (text.size() > kLongestQuote ? "...\"" : "\"");
}

std::string percent_encoded(std::string_view text, std::string_view kept) {
  std::string encoded;
  for (const char c : text) {
    const bool is_plain = is_letter(c) || is_digit(c) || kept.find(c) != std::string_view::npos;
    encoded += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return encoded;
}

std::optional<std::string> percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    auto byte = static_cast<unsigned char>(text[at]);
    if (byte == '%') {
      const std::string_view digits = text.substr(at + 1, 2);
      if (std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr - digits.data() != 2) {
        return std::nullopt;
      }
      at += 2;
    }
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

std::string list_of(std::span<const std::string> names) {
  std::string list;
  for (const std::string& name : names.first(std::min(names.size(), kLongestList))) {
    list += (list.empty() ? "" : ", ") + printable(name);
  }
  if (names.size() > kLongestList) list += fmt::format(" and {} more", names.size() - kLongestList);
  return list;
}

std::string counted(std::size_t count, std::string_view noun, std::string_view plural_ending) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : plural_ending);
}

std::string suggestion(std::string_view word, std::span<const std::string> known) {
  if (known.empty()) return "there are none";
  word = word.substr(0, 4 * kLongestQuote);
  const std::string* nearest = nullptr;
  std::size_t least = std::max<std::size_t>(2, word.size() / 3) + 1;
  for (const std::string& candidate : known) {
    if (const std::size_t distance = edit_distance(word, candidate); distance < least) {
      least = distance;
      nearest = &candidate;
    }
  }
  return nearest ? "did you mean " + in_quotes(*nearest) + "?" : "the choices are " + list_of(known);
}

}  // namespace mocapd
