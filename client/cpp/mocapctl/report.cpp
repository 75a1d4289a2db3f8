#include "report.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "layer_report.hpp"
#include "table.hpp"
#include "text.hpp"

namespace mocapd::ctl {
namespace {

/// Whether any of the objects has a value for the key.
bool any_has(const Json& objects, const char* key) {
  return std::any_of(objects.begin(), objects.end(), [&](const Json& object) { return !field(object, key).is_null(); });
}

std::string characters_report(const Json& result) {
  Json characters = Json::array();
  for (Json character : field(result, "characters")) {
    if (field(character, "waiting") == true) character["state"] = cell(character, "state") + ", waiting";
    if (field(character, "pose").is_string()) character["state"] = cell(character, "pose");
    characters.push_back(std::move(character));
  }
  Row keys{"name", "rig", "state", "playhead", "duration", "speed", "pass", "item", "label", "revision"};
  for (const char* key : {"x", "z", "yaw", "gait", "steering"}) {
    if (any_has(characters, key)) keys.emplace_back(key);
  }
  return table(characters, keys);
}

std::string timecode_summary(const Json& timecode) {
  std::string text = fmt::format("{} at {} fps", cell(timecode, "label"), cell(timecode, "rate"));
  if (!timecode.contains("source")) return text;
  text += fmt::format(", {} {}", cell(timecode, "source"), cell(timecode, "state"));
  if (field(timecode, "error_ms").is_number()) text += fmt::format(", off by {} ms", cell(timecode, "error_ms"));
  if (field(timecode, "chase") == false) text += ", not chased";
  if (timecode.contains("problem")) text += "; " + cell(timecode, "problem");
  return text;
}

std::vector<Row> show_summary(const Json& show) {
  std::string clock = fmt::format("{} at {} s", cell(show, "state"), cell(show, "time"));
  if (field(show, "speed") != 1) clock += ", speed " + cell(show, "speed");
  std::vector<Row> rows{{"show", clock}, {"next go", cell(show, "next")}, {"next timed", cell(show, "next_timed")}};
  if (field(show, "timecode").is_object()) rows.push_back({"timecode", timecode_summary(show["timecode"])});
  return rows;
}

std::string show_report(const Json& show) {
  std::vector<Row> rows{{"cue", "at", "time", "state", "calls"}};
  std::string notes;
  for (const Json& cue : field(show, "cues")) {
    const bool waits = field(cue, "time").is_null();
    const char* to_come = waits ? "waiting" : "to come";
    rows.push_back({cell(cue, "name"), cue.contains("at") ? cell(cue, "at") : "go",
                    waits ? '(' + cell(cue, "expected") + ')' : cell(cue, "time"),
                    field(cue, "fired") == true ? "fired" : to_come, std::to_string(field(cue, "calls").size())});
    if (cue.contains("error")) notes += fmt::format("{} would fail: {}\n", cell(cue, "name"), cell(cue, "error"));
  }
  return aligned(show_summary(show)) + '\n' + aligned(rows) + (notes.empty() ? "" : '\n' + notes);
}

std::string status_report(const Json& status) {
  const Json& lateness = field(status, "lateness_us");
  std::vector<Row> summary{{"version", cell(status, "version")},
                           {"run id", cell(status, "run_id")},
                           {"tick", fmt::format("{} at {} Hz", cell(status, "tick"), cell(status, "tick_rate"))},
                           {"late ticks", cell(status, "late_ticks")},
                           {"lateness", fmt::format("p50 {} us, p99 {} us, max {} us", cell(lateness, "p50"),
                                                    cell(lateness, "p99"), cell(lateness, "max"))},
                           {"subscribers", cell(status, "subscribers")},
                           {"dropped frames", cell(status, "dropped_frames")},
                           {"scheduled", cell(status, "scheduled")}};
  if (status.contains("shard")) summary.push_back({"shard", cell(status, "shard")});
  if (field(status, "saved") == false) summary.push_back({"saved", "no, so edits end when the server stops"});
  for (const Json& take : field(status, "recordings")) {
    summary.push_back({"recording", fmt::format("{} to {}, {}", cell(take, "character"), cell(take, "name"),
                                                counted(cell(take, "frames"), "frame"))});
  }
  if (status.contains("show")) std::ranges::move(show_summary(status["show"]), std::back_inserter(summary));
  return aligned(summary) + '\n' + characters_report(status);
}

std::string subscribers_report(const Json& result) {
  Json subscribers = Json::array();
  for (Json subscriber : field(result, "subscribers")) {
    if (field(subscriber, "characters") == Json::array()) subscriber["characters"] = "all";
    subscribers.push_back(std::move(subscriber));
  }
  return table(subscribers, {"id", "transport", "address", "format", "frames", "dropped_frames", "characters"});
}

std::string clips_report(const Json& library) {
  const Json& clips = field(library, "clips");
  Row keys{"name", "format", "joints", "frames", "rate", "duration"};
  // An older server has every clip in memory, and does not say so.
  if (!clips.empty() && clips.front().contains("loaded")) keys.emplace_back("loaded");

  std::string notes;
  for (const Json& clip : clips) {
    for (const Json& warning : field(clip, "warnings")) {
      notes += fmt::format("warning for {}: {}\n", cell(clip, "name"), cell(warning));
    }
  }
  for (const Json& skipped : field(library, "skipped")) {
    notes += fmt::format("skipped {}: {}\n", cell(skipped, "file"), cell(skipped, "error"));
  }
  for (const Json& file : field(library, "pending")) notes += fmt::format("still reading {}\n", cell(file));
  return table(clips, keys) + (notes.empty() ? "" : '\n' + notes);
}

std::string added_report(const Json& result) {
  std::string clips;
  for (const Json& clip : field(result, "clips")) clips += (clips.empty() ? ": " : ", ") + cell(clip);
  std::string text = fmt::format("{} {}, {}{}\n", field(result, "replaced") == true ? "replaced" : "added",
                                 cell(result, "file"), counted(cell(result, "bytes"), "byte"), clips);
  for (const Json& warning : field(result, "warnings")) {
    text += fmt::format("warning for {}: {}\n", cell(result, "file"), cell(warning));
  }
  return text;
}

/// As the command line has it, such as "1.5,0".
std::string ground_point_cell(const Json& point) { return cell(point, "x") + ',' + cell(point, "z"); }

/// A mark's points become text, since a plain cell would not show where one of them ends.
Json with_points_as_text(Json item) {
  for (const char* key : {"to", "faced"}) {
    if (field(item, key).is_object()) item[key] = ground_point_cell(item[key]);
  }
  if (field(item, "via").is_array()) {
    for (Json& point : item["via"]) point = ground_point_cell(point);
  }
  return item;
}

std::string playlist_report(const Json& playlist) {
  std::string heading =
      fmt::format("{}: revision {}, {} s, {}", cell(playlist, "character"), cell(playlist, "revision"),
                  cell(playlist, "duration"), field(playlist, "loop") == true ? "loops" : "plays once");
  if (field(playlist, "in_place") == true) heading += ", in place";
  if (field(playlist, "within").is_number()) heading += fmt::format(", within {} m", cell(playlist, "within"));

  // Items have many optional fields, so only one that is in use gets a column.
  static const Json defaults = client::parse_json(R"({"speed": 1, "repeat": 1, "hold": 0, "mirror": false, "turn": 0,
                                                      "align": "continue", "blend": {"kind": "offset"}, "snap": 0,
                                                      "via": []})");
  Row keys{"id", "start", "duration", "clip", "in", "out"};
  Json items = Json::array();
  for (const Json& item : field(playlist, "items")) {
    items.push_back(with_points_as_text(item));
    for (const auto& entry : item.items()) {
      const bool is_in_use = entry.value() != field(defaults, entry.key());
      if (is_in_use && std::ranges::find(keys, entry.key()) == keys.end()) keys.push_back(entry.key());
    }
  }
  return heading + "\n\n" + table(items, keys);
}

std::string clip_report(const Json& clip) {
  std::vector<Row> summary;
  for (const char* key : {"name", "file", "format", "frames", "rate", "duration", "channels"}) {
    summary.push_back({key, cell(clip, key)});
  }
  for (const auto& found : field(clip, "detected").items()) {
    const bool needs_every_digit = found.key() == "metres_per_unit" && found.value().is_number();
    summary.push_back(
        {printable(found.key()), needs_every_digit ? client::to_text(found.value()) : cell(found.value())});
  }
  for (const Json& warning : field(clip, "warnings")) summary.push_back({"warning", cell(warning)});

  std::string text = aligned(summary) + '\n' + table(field(clip, "joints"), {"name", "parent", "offset", "channels"});
  if (clip.contains("ranges")) text += '\n' + table(field(clip["ranges"], "joints"), {"joint", "raw", "unwrapped"});
  return text;
}

std::string reload_report(const Json& result) {
  std::string text;
  for (const char* change : {"added", "changed", "removed"}) {
    for (const Json& clip : field(result, change)) text += fmt::format("{} {}\n", change, cell(clip));
  }
  for (const Json& failure : field(result, "failed")) {
    text += fmt::format("failed {}: {}\n", cell(failure, "clip"), cell(failure, "error"));
  }
  return text.empty() ? "nothing has changed\n" : text;
}

std::string path_report(const Json& path) { return table(field(path, "seams"), {"item", "x", "z"}); }

std::string playlists_report(const Json& result) {
  std::string text;
  for (const Json& name : field(result, "playlists")) text += cell(name) + '\n';
  return text;
}

std::string schedule_report(const Json& result) {
  std::vector<Row> rows{{"id", "tick", "method", "params"}};
  for (const Json& change : field(result, "changes")) {
    rows.push_back({cell(change, "id"), cell(change, "tick"), cell(change, "method"),
                    printable(client::to_text(field(change, "params")))});
  }
  return aligned(rows);
}

std::string saved_report(const Json& result) {
  return fmt::format("saved revision {} as {}\n", cell(result, "revision"), cell(result, "name"));
}

std::string recording_report(const Json& result) {
  return fmt::format("recording {} from tick {}\n", cell(result, "name"), cell(result, "tick"));
}

std::string recorded_report(const Json& result) {
  return fmt::format("{} ends before tick {}, with {}\n", cell(result, "name"), cell(result, "tick"),
                     counted(cell(result, "frames"), "frame"));
}

std::string discarded_report(const Json& result) {
  return fmt::format("discarded {}, with {}\n", cell(result, "name"), counted(cell(result, "frames"), "frame"));
}

std::string change_report(const Json& result) {
  std::string text = result.contains("revision") ? "revision " + cell(result, "revision") : "done";
  if (result.contains("scheduled")) text = "change " + cell(result, "scheduled") + " is scheduled";
  if (field(result, "dry_run") == true) text = "dry run: it would apply";
  if (result.contains("tick")) {
    text += (text.starts_with("revision") ? " from tick " : " at tick ") + cell(result, "tick");
  }

  if (result.contains("late_ticks")) text += fmt::format(", {} late", counted(cell(result, "late_ticks"), "tick"));
  if (result.contains("cue")) text += "; cue " + cell(result, "cue");
  if (result.contains("error")) text += " changed nothing: " + cell(result, "error");
  if (result.contains("state")) text += fmt::format("; {} at {} s", cell(result, "state"), cell(result, "time"));
  if (field(result, "only") == "opening") {
    text += "; a cue has replaced what it changes, so it shows only before that cue";
  }
  if (field(result, "only") == "present") text += "; it changes what a cue made, so it lasts only until the next seek";
  if (result.contains("duration")) text += fmt::format("; the walk takes {} s", cell(result, "duration"));
  if (!field(result, "characters").empty()) text += "; new characters: " + cell(result, "characters");
  if (!field(result, "ids").empty()) text += "; new items: " + cell(result, "ids");
  if (!field(result, "dropped").empty()) text += "; it drops the scheduled changes " + cell(result, "dropped");
  if (field(result, "saved") == false) text += "; not saved";
  return text + '\n';
}

/// It is empty for what is not worth showing, such as the clip of a mark that has none.
std::string event_detail(const std::string& key, const Json& value) {
  if (key == "layers") return layers_summary(value);
  if (key == "aims") return aims_summary(value);
  if (value.is_null()) return key == "steering" ? "none" : "";
  return cell(value);
}

}  // namespace

std::string report(std::string_view method, const Json& result) {
  static const std::map<std::string_view, std::string (*)(const Json&)> reports{
      {"server.status", status_report},    {"subscriber.list", subscribers_report},
      {"clip.list", clips_report},         {"clip.info", clip_report},
      {"clip.reload", reload_report},      {"character.list", characters_report},
      {"playlist.get", playlist_report},   {"playlist.path", path_report},
      {"playlist.list", playlists_report}, {"playlist.save", saved_report},
      {"schedule.list", schedule_report},  {"record.start", recording_report},
      {"record.stop", recorded_report},    {"record.discard", discarded_report},
      {"clip.add", added_report},          {"show.get", show_report},
      {"input.list", inputs_report}};
  const auto found = reports.find(method);
  return found == reports.end() ? change_report(result) : found->second(result);
}

std::string top_report(Json reading, std::optional<int> rows) {
  const std::string subscribers = '\n' + subscribers_report(reading);
  Json& status = reading["status"];
  if (!rows || !field(status, "characters").is_array()) return status_report(status) + subscribers;

  const Json characters = std::exchange(status["characters"], Json::array());
  const auto room = *rows - std::ranges::count(status_report(status) + subscribers, '\n');
  const auto count = std::ssize(characters);
  // One line goes to the count of the rest. Many subscribers still leave the characters a quarter of the screen.
  const auto most = std::max<std::ptrdiff_t>({room - 1, *rows / 4, 0});
  const auto shown = count <= most + 1 ? count : most;
  status["characters"] = Json(characters.begin(), characters.begin() + shown);
  const std::string rest = counted(std::to_string(count - shown), "more character");
  return status_report(status) + (shown < count ? '(' + rest + ")\n" : "") + subscribers;
}

std::string event_line(const Json& event) {
  std::string line = fmt::format("tick {}  {}", cell(event, "tick"), cell(event, "type"));
  for (const auto& entry : event.items()) {
    if (entry.key() == "seq" || entry.key() == "tick" || entry.key() == "type") continue;
    const std::string detail = event_detail(entry.key(), entry.value());
    if (!detail.empty()) line += fmt::format("  {} {}", printable(entry.key()), detail);
  }
  return line + '\n';
}

}  // namespace mocapd::ctl
