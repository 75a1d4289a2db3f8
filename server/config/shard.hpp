#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace mocapd {

/// One server's part of a stage that several share. A character's name alone says whose it is, so the servers agree
/// with no word between them, whatever is added or removed.
struct Shard {
  static constexpr std::size_t kMost = 1024;

  std::size_t number = 1;  ///< From 1.
  std::size_t count = 1;

  /// Reads the likes of `2/4`. Throws InputError.
  static Shard parse(std::string_view text);
  std::string text() const;

  /// The one of the same stage that has this character. Saved state depends on the rule, so that can never change.
  Shard owner_of(std::string_view character) const;
  bool has(std::string_view character) const { return count == 1 || owner_of(character).number == number; }
  /// A stage that is not shared is shard 1 of 1.
  bool is_whole() const { return count == 1; }

  /// Says which one has a character that this one does not.
  std::string where_is(std::string_view character) const;
  /// For a character that another is to look at or face. Throws InputError, with that path, unless it is this one's.
  void require(std::string_view character, const std::string& path) const;

  bool operator==(const Shard&) const = default;
};

}  // namespace mocapd
