#pragma once

#include <initializer_list>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "control/session.hpp"
#include "json/field_table.hpp"

namespace mocapd {

/// A parameter of a method, or a field of its result.
struct Slot {
  std::string_view name;

  /// A JSON type, `#name` for a definition in the OpenRPC document, or `'text'` for that text itself.
  /// `[]` after one makes a list of them, and `|` joins alternatives.
  std::string_view type;
  std::string_view meaning;
  bool is_required = false;
  const KeyDescription* key = nullptr;  ///< If a table of fields has it, this gives its schema in place of `type`.
  bool defaults_to_only_character = false;
};

/// Answers from the show as it is, or acts on something other than the cast.
using Query = OrderedJson (*)(Session& session, const Field& parameters);

/// The playlists that a call loads, by name. They are read once, as it arrives, and are a part of it from then on.
using SavedPlaylists = Field;

/// Changes the cast, as a CastEdit does. It may stand in a cue.
using Alteration = OrderedJson (*)(Draft& draft, const Field& parameters, const SavedPlaylists& saved);

/// Changes the show, or makes other changes, as an Edit does.
using StageChange = OrderedJson (*)(StageDraft& draft, const Field& parameters, const SavedPlaylists& saved);

struct Method {
  std::string_view name;
  std::string_view summary;
  std::variant<Query, Alteration, StageChange> run;
  std::vector<Slot> parameters;
  std::vector<Slot> result;
};

/// The one table that dispatch, validation and `rpc.discover` work from.
std::span<const Method> methods();

/// Null if there is none.
const Method* method_named(std::string_view name);
std::string no_such_method(const std::string& name);

/// Throws InputError for a parameter that is unknown, missing or of the wrong type.
void check_parameters(const Method& method, const Field& parameters);

/// Runs a method on parameters that have not been checked.
OrderedJson call(Session& session, const Method& method, const Json& parameters);

/// For a call that was saved, with `method`, `params` and any `playlists`.
Edit edit_for(const std::shared_ptr<const Json>& call);

// The parts of the table.
std::vector<Method> server_methods();
std::vector<Method> clip_methods();
std::vector<Method> character_methods();
std::vector<Method> playlist_methods();
std::vector<Method> transport_methods();
std::vector<Method> layer_methods();
std::vector<Method> steering_methods();
std::vector<Method> schedule_methods();
std::vector<Method> show_methods();
std::vector<Method> record_methods();

// What several parts share.

/// Whether it changes only a show's present, and not what that opens with.
inline bool is_improvised(std::string_view method) {
  return method.starts_with("transport.") || method.starts_with("steer.");
}

inline constexpr Slot kCharacter{.name = "character",
                                 .type = "string",
                                 .meaning = "The character's name. A stage with one character needs none.",
                                 .defaults_to_only_character = true};

/// `before`, then a slot for each of a table's keys, and then `after`. The table must outlive them.
std::vector<Slot> slots_around(std::vector<Slot> before, std::span<const KeyDescription> keys,
                               std::initializer_list<Slot> after = {});

/// The character that `parameters` names, or the only one.
const Character& one_character(const Cast& cast, const Field& parameters);

/// The same, which must have a rig and so a program.
const Character& one_rigged_character(const Cast& cast, const Field& parameters);

/// The parameter `ticks` of a step.
Tick requested_steps(const Field& parameters);

/// From `items`, or `clip` and `sequence_text`, and the options. Those that are absent stay as `playlist` has them.
Playlist requested_playlist(const Library& library, const Field& object, Playlist playlist);

}  // namespace mocapd
