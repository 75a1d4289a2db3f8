#include "report.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "src/json.hpp"
#include "text.hpp"

namespace mocapd::ctl {
namespace {

using client::Json;
using Row = std::vector<std::string>;

const Json& field(const Json& object, const std::string& key) {
  static const Json absent;
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

std::string cell(const Json& value) {
  if (value.is_null()) return "-";
  if (value.is_string()) return printable(value.get_ref<const std::string&>());
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  if (value.is_object()) {
    std::string parts;
    for (const Json& part : value) parts += (parts.empty() ? "" : " ") + cell(part);
    return parts;
  }
  if (!value.is_number_float()) return printable(client::to_text(value));

  std::string number = fmt::format("{:.3f}", value.get<double>());
  number.erase(number.find_last_not_of('0') + 1);
  if (number.ends_with('.')) number.pop_back();
  return number;
}

std::string cell(const Json& object, const std::string& key) { return cell(field(object, key)); }

/// In characters, not bytes.
std::size_t width(const std::string& text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::string aligned(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width(row[i]));
  }
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t i = 0; i + 1 < row.size(); ++i) text.append(row[i]).append(widths[i] - width(row[i]) + 2, ' ');
    text.append(row.back()).append("\n");
  }
  return text;
}

/// A row for each of `objects` and a column for each of `keys`.
std::string table(const Json& objects, const Row& keys) {
  std::vector<Row> rows(1);
  for (const std::string& key : keys) rows.front().push_back(printable(key));
  for (const Json& object : objects) {
    Row& row = rows.emplace_back();
    for (const std::string& key : keys) row.push_back(cell(object, key));
  }
  return aligned(rows);
}

std::string status_report(const Json& status) {
  const Json& lateness = field(status, "lateness_us");
  const std::vector<Row> summary{{"version", cell(status, "version")},
                                 {"run id", cell(status, "run_id")},
                                 {"tick", fmt::format("{} at {} Hz", cell(status, "tick"), cell(status, "tick_rate"))},
                                 {"late ticks", cell(status, "late_ticks")},
                                 {"lateness", fmt::format("p50 {} us, p99 {} us, max {} us", cell(lateness, "p50"),
                                                          cell(lateness, "p99"), cell(lateness, "max"))},
                                 {"subscribers", cell(status, "subscribers")},
                                 {"dropped frames", cell(status, "dropped_frames")}};
  return aligned(summary) + '\n' +
         table(field(status, "characters"),
               {"name", "rig", "state", "playhead", "duration", "pass", "item", "revision"});
}

std::string clips_report(const Json& library) {
  std::string notes;
  for (const Json& clip : field(library, "clips")) {
    for (const Json& warning : field(clip, "warnings")) {
      notes += fmt::format("warning for {}: {}\n", cell(clip, "name"), cell(warning));
    }
  }
  for (const Json& skipped : field(library, "skipped")) {
    notes += fmt::format("skipped {}: {}\n", cell(skipped, "file"), cell(skipped, "error"));
  }
  return table(field(library, "clips"), {"name", "format", "joints", "frames", "rate", "duration"}) +
         (notes.empty() ? "" : '\n' + notes);
}

std::string playlist_report(const Json& playlist) {
  std::string heading =
      fmt::format("{}: revision {}, {} s, {}", cell(playlist, "character"), cell(playlist, "revision"),
                  cell(playlist, "duration"), field(playlist, "loop") == true ? "loops" : "plays once");
  if (field(playlist, "in_place") == true) heading += ", in place";
  if (field(playlist, "within").is_number()) heading += fmt::format(", within {} m", cell(playlist, "within"));

  // Items have many optional fields, so each one that is in use gets a column.
  Row keys{"id", "start", "duration", "clip", "in", "out"};
  for (const Json& item : field(playlist, "items")) {
    for (const auto& entry : item.items()) {
      if (std::ranges::find(keys, entry.key()) == keys.end()) keys.push_back(entry.key());
    }
  }
  return heading + "\n\n" + table(field(playlist, "items"), keys);
}

}  // namespace

std::string report(Command command, std::string_view result) {
  const Json json = client::parse_json(result);
  switch (command) {
    case Command::Status:
      return status_report(json);
    case Command::Clips:
      return clips_report(json);
    case Command::PlaylistGet:
      return playlist_report(json);
    case Command::PlaylistSet:
      return fmt::format("revision {} from tick {}\n", cell(json, "revision"), cell(json, "tick"));
    default:
      return fmt::format("done at tick {}\n", cell(json, "tick"));
  }
}

}  // namespace mocapd::ctl
