#pragma once

// Where the stage file has been edited, it wins over the show. Elsewhere the show stays as it is.

#include <span>
#include <string>
#include <unordered_map>

#include "stage/stage.hpp"

namespace mocapd {

/// Finds characters' settings by name. Those must outlive it.
class SettingsByName {
 public:
  explicit SettingsByName(std::span<const CharacterSettings> all) {
    for (const CharacterSettings& settings : all) found_.emplace(settings.name, &settings);
  }

  /// Null if there is none.
  const CharacterSettings* operator[](std::string_view name) const {
    const auto found = found_.find(name);
    return found == found_.end() ? nullptr : found->second;
  }

 private:
  std::unordered_map<std::string_view, const CharacterSettings*> found_;
};

/// Whether the two give the same body, playlist, layers and aims. Either may be null, for a character that the file
/// does not have.
bool has_same_settings(const CharacterSettings* a, const CharacterSettings* b);

/// Makes in a running show the edits that took the stage file's characters from `before` to `after`, and its library
/// from `old_library` to the draft's.
/// Servers that share an epoch do this on different ticks, and have to agree all the same. So with `keeps_time`, an
/// edited character is made as if it had been so since tick 0.
void follow_stage_file(Draft& draft, std::span<const CharacterSettings> before,
                       std::span<const CharacterSettings> after, const Library& old_library, bool keeps_time);

}  // namespace mocapd
