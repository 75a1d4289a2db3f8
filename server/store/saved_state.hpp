#pragma once

// The state of a show as `state.json` holds it. docs/shows.md says what is kept.

#include <chrono>
#include <map>

#include "json/field.hpp"
#include "stage/plan.hpp"
#include "stage/stage.hpp"

namespace mocapd {

/// Version 1 differs only in having no journal.
inline constexpr std::uint64_t kStateVersion = 2;

inline constexpr double kMostSavedSeconds = 1e12;

struct SavedCharacter {
  CharacterSettings settings;
  ReservedIds ids;  ///< Its own, and one for each item.
  std::uint64_t revision = 0;
  bool paused = false;
  double speed = 1;
  ResumePoint resume_point;
  Tick tick = 0;                             ///< On which it was there.
  std::map<std::string, std::string> files;  ///< By the names of its clips, which may since have gained namesakes.

  std::vector<LayerProgress> layers;  ///< Of each in its settings, which have any gesture that is under way too.

  std::vector<std::string> gestures;  ///< See Character.

  std::optional<SteeringPoint> steering;

  // Only a show brings these two back.
  HeldPose held = HeldPose::None;
  std::optional<InterludePoint> interlude;

  CharacterId id() const { return static_cast<CharacterId>(ids.characters.front()); }
};

/// The clock that saved ticks are on.
struct SavedClock {
  std::chrono::microseconds epoch{};
  double tick_rate = 1;

  bool operator==(const SavedClock&) const = default;
};

struct NextIds {
  std::uint64_t item = 1;
  std::uint64_t character = 1;
  std::uint64_t schedule = 1;

  bool operator==(const NextIds&) const = default;
};

struct SavedState {
  SavedClock clock;
  Tick tick = 0;
  NextIds next_ids;
  std::shared_ptr<const StageCharacters> stage_file;  ///< What that said at the time.
  std::vector<SavedCharacter> characters;
  std::vector<ScheduledCall> schedule;
  std::optional<std::uint64_t> journal;  ///< The number of the first journal that follows it, if one does.
  std::shared_ptr<const Json> show;      ///< See saved_show.hpp. With one, the characters are as they open.
};

/// With only these of its playlist's items. `time` is its program's on that tick.
SavedCharacter saved(Character character, Tick tick, FineTick time, std::span<const Item> items);

// Each reader throws InputError with the JSON path at fault.

OrderedJson to_json(const SavedState& state);
SavedState read_state(const Json& document);

// The parts of a state, which the journal has too.

/// Unlike a list in a stage file, it has to be there.
std::vector<Field> saved_entries(const Field& list);

OrderedJson to_json(const NextIds& ids);
NextIds read_next_ids(const Field& object);

OrderedJson to_json(const StageCharacters& characters);
std::shared_ptr<const StageCharacters> read_stage_characters(const Field& list);

/// `tick` is that of the state or the record around it, which need not be given again.
OrderedJson to_json(const SavedCharacter& character, Tick tick);
SavedCharacter read_saved_character(const Field& object, Tick tick);

OrderedJson to_json(const ScheduledCall& call);
ScheduledCall read_scheduled_call(const Field& object);

}  // namespace mocapd
