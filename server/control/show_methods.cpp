#include <algorithm>

#include "config/cue_json.hpp"
#include "config/saved_playlists.hpp"
#include "control/method.hpp"
#include "control/reports.hpp"
#include "control/show_report.hpp"
#include "stage/stage_export.hpp"

namespace mocapd {
namespace {

OrderedJson where_it_is(const ShowDraft& show) {
  return {{"time", show.seconds().count()}, {"state", name_of_state(show.show().clock.is_running)}};
}

template <void (ShowDraft::*Change)()>
OrderedJson plain_change(StageDraft& draft, const Field&, const SavedPlaylists&) {
  (draft.show().*Change)();
  return where_it_is(draft.show());
}

OrderedJson seek_show(StageDraft& draft, const Field& parameters, const SavedPlaylists&) {
  ShowDraft& show = draft.show();
  const WrittenTime time = written_time().read(parameters["time"]);
  show.seek(under_path("time", [&] { return show_time_of(time, show.timecode()); }));
  return where_it_is(show);
}

OrderedJson step_show(StageDraft& draft, const Field& parameters, const SavedPlaylists&) {
  draft.show().step(requested_steps(parameters));
  return where_it_is(draft.show());
}

OrderedJson go_to_cue(StageDraft& draft, const Field& parameters, const SavedPlaylists&) {
  draft.show().go_to(parameters["cue"].text());
  return where_it_is(draft.show());
}

OrderedJson fire_cue(StageDraft& draft, const Field&, const SavedPlaylists&) {
  ShowDraft& show = draft.show();
  const Cue& cue = show.go();
  OrderedJson result = where_it_is(show);
  result["cue"] = cue.name();
  if (const std::optional<std::string> error = show.show().known_error_of(cue)) result["error"] = *error;
  return result;
}

/// Each cue takes, from the playlists that the whole call loads, those that are its own.
CueSheet requested_cues(const Field& list, const SavedPlaylists& saved) {
  CueSheet sheet = cue_sheet().read(list);
  for (CueSettings& cue : sheet) {
    Json playlists;
    for (const Field& call : Field(*cue.calls).elements(kMostCallsACue)) {
      if (const std::optional<std::string> name = playlist_loaded_by(call)) playlists[*name] = saved[*name].json();
    }
    if (!playlists.is_null()) cue.playlists = std::make_shared<const Json>(std::move(playlists));
  }
  return sheet;
}

OrderedJson set_show(StageDraft& draft, const Field& parameters, const SavedPlaylists& saved) {
  const Field cues = parameters["cues"];
  ShowDraft& show = cues ? draft.begin_show(ShowConfig().autoplay) : draft.show();
  if (cues) show.set_cues(requested_cues(cues, saved), ShowDraft::Check::Whole);
  if (parameters["chase"]) show.set_following(parameters["chase"].boolean());
  if (parameters["speed"]) show.set_speed(parameters["speed"].number(Playback::kSlowest, Playback::kFastest));
  return where_it_is(show);
}

OrderedJson get_show(Session& session, const Field&) {
  const Show& show = session.show();
  const auto [tick, state] = show.editor.state();
  if (!state.show) throw InputError(Fault::NotConfigured, std::string(kNoShow));
  OrderedJson json = report(show, *state.show, tick);
  json["cues"] = report_cues(*state.show, tick, show.broadcaster.context().rate, session.stop_token());
  return json;
}

OrderedJson export_live_stage(Session& session, const Field& parameters) {
  const StageEditor& editor = session.show().editor;
  if (!session.show().config().shard.is_whole()) {
    throw InputError(Fault::NotConfigured, "a shard has only some of the characters, so it cannot give a stage file");
  }
  std::optional<std::filesystem::path> folder;
  if (const Field given = parameters["folder"]) {
    folder = given.text();
    if (!folder->is_absolute()) given.fail_expecting("an absolute path");
  }
  const StageState state = editor.state().state;
  ExportedStage exported = export_stage(*editor.stage_file(), state, folder);
  OrderedJson broken = OrderedJson::array();
  if (state.show) {
    for (const auto& [cue, error] : state.show->script->failures(session.stop_token())) broken.push_back(cue.name());
  }
  return {{"stage", std::move(exported.stage)}, {"left_out", exported.left_out}, {"broken_cues", std::move(broken)}};
}

}  // namespace

std::vector<Method> show_methods() {
  constexpr Slot kTime{"time", "number", "The show's, in seconds.", true};
  constexpr Slot kState{"state", "'playing'|'paused'", "Whether the clock runs.", true};
  static const KeyDescription time_key{"time", "Seconds, or timecode.", written_time().schema, true};
  return {
      {"show.get",
       "Tells where the show is, and lists its cues.",
       get_show,
       {},
       {kTime,
        kState,
        {"speed", "number", "Of the clock.", true},
        {"next", "string|null", "The cue that show.go would fire.", true},
        {"next_timed", "string|null", "The next cue that will land by itself.", true},
        {"timecode", "object|null", "With label and rate, and if there is a source its state and more.", true},
        {"cues", "object[]", "Each as it was written, with time, expected, fired and any error.", true}}},
      {"show.play", "Runs the show's clock.", plain_change<&ShowDraft::play>, {}, {kTime, kState}},
      {"show.pause", "Holds the show's clock.", plain_change<&ShowDraft::pause>, {}, {kTime, kState}},
      {"show.stop",
       "Jumps to time 0, holds the clock, and has every cue wait again.",
       plain_change<&ShowDraft::stop>,
       {},
       {kTime, kState}},
      {"show.seek",
       "Takes every character to where playing to a time would.",
       seek_show,
       slots_around({}, {&time_key, 1}),
       {kTime, kState}},
      {"show.step",
       "Holds the clock, and moves it by whole ticks.",
       step_show,
       {{"ticks", "integer", "1 by default; back if negative."}},
       {kTime, kState}},
      {"show.go",
       "Fires the next cue that waits.",
       fire_cue,
       {},
       {kTime,
        kState,
        {"cue", "string", "Its name.", true},
        {"error", "string", "Why it changed nothing, if an edit has broken it."}}},
      {"show.goto", "Seeks to just before a cue.", go_to_cue, {{"cue", "string", "Its name.", true}}, {kTime, kState}},
      {"show.set",
       "Replaces the cues, or sets how the clock moves.",
       set_show,
       {{"cues", "#cue[]", "The whole list. A stage with no show gains one."},
        {"speed", "number", "Of the clock, from 0.01 to 100."},
        {"chase", "boolean", "False leaves timecode unheeded."}},
       {kTime, kState}},
      {"stage.export",
       "Gives a stage file for what has been built, with no secret or run state.",
       export_live_stage,
       {{"folder", "string", "The absolute path that its paths are relative to. By default it is the stage file's."}},
       {{"stage", "object", "The stage file.", true},
        {"left_out", "string[]", "The keys of the server's own stage file that it lacks.", true},
        {"broken_cues", "string[]", "Those that would fail, and so stop it from being served.", true}}},
  };
}

}  // namespace mocapd
