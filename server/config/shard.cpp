#include "config/shard.hpp"

#include <charconv>

#include <boost/crc.hpp>
#include <fmt/format.h>

#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {

Shard Shard::parse(std::string_view text) {
  const auto whole_number = [](std::string_view digits) {
    std::size_t value = 0;
    const char* end = digits.data() + digits.size();
    return std::from_chars(digits.data(), end, value).ptr == end ? value : 0;
  };
  const std::size_t slash = text.find('/');
  const Shard shard{whole_number(text.substr(0, slash)),
                    slash == std::string_view::npos ? 0 : whole_number(text.substr(slash + 1))};
  if (shard.number >= 1 && shard.number <= shard.count && shard.count <= kMost) return shard;
  throw InputError(Fault::InvalidValue,
                   fmt::format("expected the likes of 2/4, which counts from 1 and has up to {} parts, but found {}",
                               kMost, in_quotes(text)));
}

std::string Shard::text() const { return fmt::format("{}/{}", number, count); }

Shard Shard::owner_of(std::string_view character) const {
  const std::string_view family = character.substr(0, character.find('.'));
  boost::crc_32_type sum;
  sum.process_bytes(family.data(), family.size());
  return {sum.checksum() % count + 1, count};
}

std::string Shard::where_is(std::string_view character) const {
  return fmt::format("{} belongs to shard {}, and this is shard {}", in_quotes(character), owner_of(character).text(),
                     text());
}

void Shard::require(std::string_view character, const std::string& path) const {
  if (character.empty() || has(character)) return;
  throw InputError(
      Fault::InvalidValue,
      where_is(character) + R"(; names that are alike up to a dot, as "duet.ada" and "duet.bo" are, share a shard)",
      path);
}

}  // namespace mocapd
