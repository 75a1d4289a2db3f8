#pragma once

// The state of a show as `state.json` holds it. docs/shows.md says what is kept.

#include <chrono>
#include <memory>

#include "json/document.hpp"
#include "stage/draft.hpp"

namespace mocapd {

inline constexpr std::uint64_t kStateVersion = 1;

struct SavedCharacter {
  CharacterSettings settings;
  ReservedIds ids;
  std::uint64_t revision = 0;
  bool paused = false;
  double speed = 1;
  ResumePoint bookmark;
  std::map<std::string, std::string> files;  ///< By the names of its clips, which may since have gained namesakes.
};

/// A scheduled change, as the control call that made it.
struct SavedCall {
  std::uint64_t id = 0;
  Tick tick = 0;
  std::shared_ptr<const Json> call;  ///< With `method` and `params`.
  ReservedIds ids;
};

struct SavedState {
  // The clock that its ticks are on.
  std::chrono::microseconds epoch{};
  double tick_rate = 1;
  Tick tick = 0;

  std::uint64_t next_item_id = 1;
  std::uint64_t next_character_id = 1;
  std::uint64_t next_schedule_id = 1;
  std::vector<CharacterSettings> stage_file;  ///< What that said at the time.
  std::vector<SavedCharacter> characters;
  std::vector<SavedCall> schedule;
};

SavedCharacter saved(const Character& character, Tick tick);

OrderedJson to_json(const SavedState& state);

/// Throws InputError with the JSON path at fault.
SavedState read_state(const Json& document);

}  // namespace mocapd
