#include <algorithm>

#include <fmt/format.h>

#include "config/playlist_json.hpp"
#include "control/method.hpp"
#include "control/reports.hpp"
#include "stage/playlist_edit.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

constexpr double kMostSteps = 1e6;

/// Whether the stage has one character, on all of its shards.
bool is_solo(const Draft& draft) { return draft.cast().size() == 1 && draft.context().shard.is_whole(); }

/// The named character, or else every one that has a rig.
std::vector<CharacterId> chosen_characters(const Draft& draft, const Field& parameters) {
  if (parameters["character"]) return {one_rigged_character(draft.cast(), parameters).id};
  std::vector<CharacterId> all;
  for (const CharacterId id : draft.cast().ids()) {
    if (draft[id].program) all.push_back(id);
  }
  return all;
}

/// `check` refuses whatever `change` could not do. Its error says whose playback it is about, if the call did not.
OrderedJson change_playbacks(Draft& draft, const Field& parameters, const Draft::PlaybackChange& change,
                             const LayerTransport& of_layers = {},
                             const std::function<void(const Timeline&)>& check = {}) {
  for (const CharacterId id : chosen_characters(draft, parameters)) {
    try {
      if (check) check(draft[id].playback().timeline());
    } catch (const InputError& error) {
      if (parameters["character"] || is_solo(draft)) throw;
      throw InputError(error.fault(), fmt::format("for {}, {}", in_quotes(draft[id].name), error.reason()),
                       error.path());
    }
    draft.change_playback(id, change, of_layers);
  }
  return OrderedJson::object();
}

OrderedJson play_playback(Draft& draft, const Field& parameters, const SavedPlaylists&) {
  return change_playbacks(draft, parameters, &Playback::played, {.is_paused = false});
}

OrderedJson pause_playback(Draft& draft, const Field& parameters, const SavedPlaylists&) {
  return change_playbacks(draft, parameters, &Playback::paused, {.is_paused = true});
}

OrderedJson stop_playback(Draft& draft, const Field& parameters, const SavedPlaylists&) {
  return change_playbacks(draft, parameters, &Playback::stopped, {.is_paused = true, .playhead = 0_s});
}

OrderedJson seek(Draft& draft, const Field& parameters, const SavedPlaylists&) {
  const Seconds time(parameters["time"].number(-1e15, 1e15));  // Each playlist gives the real range.
  return change_playbacks(
      draft, parameters, [&](const Playback& playback, FineTick tick) { return playback.sought(tick, time); },
      {.playhead = time}, [&](const Timeline& timeline) { check_seek(timeline, time); });
}

OrderedJson set_speed(Draft& draft, const Field& parameters, const SavedPlaylists&) {
  const double speed = parameters["speed"].number(Playback::kSlowest, Playback::kFastest);
  return change_playbacks(draft, parameters,
                          [&](const Playback& playback, FineTick tick) { return playback.at_speed(tick, speed); });
}

OrderedJson step(Draft& draft, const Field& parameters, const SavedPlaylists&) {
  const Tick ticks = requested_steps(parameters);
  const auto take_steps = [&](const Playback& playback, FineTick tick) {
    return ticks == 0 ? playback.paused(tick) : playback.stepped(tick, ticks);
  };
  return change_playbacks(draft, parameters, take_steps, {.is_paused = true, .steps = ticks});
}

OrderedJson go_on(Draft& draft, const Field& parameters, const SavedPlaylists&) {
  std::optional<bool> is_now;
  if (parameters["when"]) is_now = parameters["when"].choice(std::array<std::string_view, 2>{"now", "end"}) == 0;
  const bool only_those_waiting = !parameters["character"] && !is_solo(draft);
  return change_playbacks(draft, parameters, [&](const Playback& playback, FineTick tick) {
    const PlaybackStatus status = playback.status_at(tick);
    if (only_those_waiting && !status.waiting) return playback;
    // It goes by the item and not by whether that still waits, or a second press would cut the last play short.
    return is_now.value_or(status.item == nullptr || !status.item->until_next) ? playback.skipped(tick)
                                                                               : playback.released(tick);
  });
}

OrderedJson cut_to_item(Draft& draft, const Field& parameters, std::optional<Seconds> blend) {
  for (const char* key : {"clip", "in", "out", "speed", "mirror"}) {
    if (parameters[key]) parameters[key].fail(R"(is for a cut to a clip, and does not go with "item")");
  }
  const Field name = parameters["item"];
  const std::vector<CharacterId> chosen = chosen_characters(draft, parameters);
  const auto has_it = [&](CharacterId id) { return item_named(*draft[id].playlist, name).has_value(); };
  const bool has_them_all = parameters["character"] || draft.context().shard.is_whole();
  if (!has_them_all && name.is_number())
    name.fail("must be a label or go with a character, since each shard has its own ids");
  if (has_them_all && chosen.size() != 1 && std::ranges::none_of(chosen, has_it)) {
    name.fail("no character's playlist has the item " + printable(name.json().dump()), Fault::UnknownItem);
  }
  const auto cut_if_it_has = [&](const Playback& playback, FineTick tick) {
    const std::optional<std::size_t> item = item_named(playback.timeline().playlist(), name);
    return item ? playback.cut_to(tick, *item, blend) : playback;
  };
  return change_playbacks(draft, parameters, cut_if_it_has, {}, [&](const Timeline& timeline) {
    if (has_them_all && chosen.size() == 1) find_item(timeline.playlist(), name);
  });
}

OrderedJson cut_to_clip(Draft& draft, const Field& parameters, std::optional<Seconds> blend) {
  Json fields = Json::object();
  for (const char* key : {"clip", "in", "out", "speed", "mirror"}) {
    if (parameters[key]) fields[key] = parameters[key].json();
  }
  const Item item = item_fields().read(Field(fields));
  OrderedJson result = OrderedJson::object();
  for (const CharacterId id : chosen_characters(draft, parameters)) {
    if (!draft[id].program->wander) result.emplace("item", draft.interrupt(id, item, blend));
  }
  return result;
}

OrderedJson cut(Draft& draft, const Field& parameters, const SavedPlaylists&) {
  std::optional<Seconds> blend;
  parameters["blend"].read_seconds(blend, 0, kLongestLiveBlend.count());
  if (!parameters["item"] && !parameters["clip"]) {
    parameters["item"].fail_expecting(R"(an id or a label, or else a "clip")");
  }
  if ((parameters["character"] || is_solo(draft)) && one_rigged_character(draft.cast(), parameters).program->wander) {
    parameters["character"].fail("wanders, so it has no cuts; call wander.remove first, or play the clip as a layer",
                                 Fault::Conflict);
  }
  return parameters["item"] ? cut_to_item(draft, parameters, blend) : cut_to_clip(draft, parameters, blend);
}

OrderedJson hold_pose(Draft& draft, const Field& parameters, const SavedPlaylists&) {
  const auto pose = static_cast<HeldPose>(parameters["pose"].choice(kHeldPoseNames));
  const auto hold = [&](const Playback& playback, FineTick tick) { return playback.posed(tick, pose); };
  return change_playbacks(
      draft, parameters, hold, {.is_paused = pose == HeldPose::None ? std::nullopt : std::optional(true)},
      [&](const Timeline& timeline) {
        if (pose == HeldPose::TPose && !timeline.rig().humanoid) {
          parameters["pose"].fail("the rig is not a humanoid, so it has no T-pose", Fault::RigMismatch);
        }
      });
}

}  // namespace

Tick requested_steps(const Field& parameters) {
  double ticks = 1;
  parameters["ticks"].read_number(ticks, -kMostSteps, kMostSteps);
  if (ticks != std::floor(ticks)) parameters["ticks"].fail_expecting("a whole number");
  return static_cast<Tick>(ticks);
}

std::vector<Method> transport_methods() {
  constexpr Slot kWho{"character", "string", "Its name. Without it, every character, on the same tick."};
  return {
      {"transport.play", "Resumes, or starts a finished playlist again.", play_playback, {kWho}},
      {"transport.pause", "Holds the pose.", pause_playback, {kWho}},
      {"transport.stop", "Jumps to the start, and pauses.", stop_playback, {kWho}},
      {"transport.seek",
       "Jumps to a playhead in the first pass.",
       seek,
       {kWho, {"time", "number|string", "Seconds, or for a show's clock timecode.", true}}},
      {"transport.set",
       "Sets how fast the playhead moves.",
       set_speed,
       {kWho, {"speed", "number", "From 0.01 to 100.", true}}},
      {"transport.step",
       "Pauses, and moves the playhead by whole ticks.",
       step,
       {kWho, {"ticks", "integer", "1 by default; back if negative."}}},
      {"transport.next",
       "Goes on to the next item.",
       go_on,
       {kWho,
        {"when", "'now'|'end'", "At once, or at the end of this play, which is the default for an until_next item."}}},
      {"transport.cut",
       "Blends now to an item, or to a clip that plays once before the playlist resumes.",
       cut,
       {kWho,
        {"item", "integer|string", "Its id or label."},
        {"clip", "string", "In place of item."},
        {"in", "number", "Seconds in the clip."},
        {"out", "number", "Seconds in the clip."},
        {"speed", "number", "Of the clip."},
        {"mirror", "boolean", "Swap the clip's left and right."},
        {"blend", "number", "Seconds, up to 10. 0 jumps."}},
       {{"item", "integer", "The id that frames have while the clip plays."}}},
      {"transport.pose",
       "Pauses, and holds a pose for calibration.",
       hold_pose,
       {kWho, {"pose", "'rest'|'t_pose'|'none'", "As the description gives it.", true}}},
  };
}

}  // namespace mocapd
