#include "config/cue_json.hpp"

#include <set>

#include "support/text.hpp"

namespace mocapd {
namespace {

/// What `show.get` adds to a cue. They are accepted, so that its result can be sent back.
constexpr std::array<std::string_view, 4> kReportedKeys = {"time", "fired", "expected", "error"};

Schema calls_schema() {
  const std::array keys = {KeyDescription{"method", "A method that changes characters, playlists or the transport.",
                                          value::text().schema, true},
                           KeyDescription{"params", "Its parameters.", Schema::of({{"type", "object"}})}};
  return Schema::of({{"type", "array"}, {"items", object_schema(keys, {}).json}, {"maxItems", kMostCallsACue}});
}

/// What is in each call is checked by running it.
void read_calls(const Field& field, CueSettings& cue) {
  field.elements(kMostCallsACue);
  cue.calls = std::make_shared<const Json>(field.json());
}

OrderedJson write_calls(const CueSettings& cue) { return cue.calls ? OrderedJson(*cue.calls) : OrderedJson(); }

void finish_cue(const Field& object, CueSettings& cue) {
  if (!cue.calls) cue.calls = std::make_shared<const Json>(Json::array());
  if (cue.at && cue.expect != CueSettings().expect) {
    object["expect"].fail(R"(is for a cue that waits, and has no "at")");
  }
  if (object["fired"] && object["expected"]) return;  // It is a result of show.get.
  for (const std::string_view key : kReportedKeys) {
    if (object[key]) object[key].fail(R"(is only a result of show.get; a cue is timed by "at" or "expect")");
  }
}

}  // namespace

const ValueType<WrittenTime>& written_time() {
  const auto read = [](const Field& field) -> WrittenTime {
    if (field.is_number()) return Seconds(field.number(0, kLatestShowTime.count()));
    const std::optional<TimecodeLabel> label = field.is_text() ? parse_label(field.text()) : std::nullopt;
    if (!label) field.fail_expecting(R"(a number of seconds, or timecode such as "01:00:12:00")");
    return *label;
  };
  const auto write = [](const WrittenTime& time) {
    const Seconds* seconds = std::get_if<Seconds>(&time);
    return seconds ? OrderedJson(seconds->count()) : OrderedJson(to_string(std::get<TimecodeLabel>(time)));
  };
  static const ValueType<WrittenTime> type{Schema::any_of({value::seconds(0, kLatestShowTime.count()).schema,
                                                           value::text().schema.with({{"pattern", kLabelPattern}})}),
                                           read, write};
  return type;
}

const FieldTable<CueSettings>& cue_fields() {
  static const auto table =
      FieldTable<CueSettings>()
          .add("name", &CueSettings::name, value::name(), "A name that no other cue has.")
          .required()
          .add("at", &CueSettings::at, written_time(),
               "Its show time, in seconds or as timecode. Without this, it waits for show.go.")
          .add("expect", &CueSettings::expect, value::seconds(0, kLatestShowTime.count()),
               "The seconds after the cue before at which a seek or a render takes a cue that waits.")
          .add_custom("calls", calls_schema(), "What it does, all on one tick.", read_calls, write_calls)
          .ignoring(kReportedKeys)
          .then(finish_cue);
  return table;
}

OrderedJson to_saved_json(const CueSettings& cue) {
  return cue_fields().write(cue, FieldTable<CueSettings>::Defaults::LeftOut);
}

const ValueType<CueSheet>& cue_sheet() {
  const auto make = [] {
    const auto cue =
        cue_fields().type().with({{"description", "A named list of calls, at a time or waiting for show.go."}});
    ValueType<CueSheet> sheet = value::list(cue.described_as(cue.schema.named("cue")), kMostCues);
    sheet.read = [read = sheet.read](const Field& list) {
      std::set<std::string> names;
      for (const Field& one : list.elements(kMostCues)) {
        const Field name = one["name"];
        if (!name.is_text() || names.insert(name.text()).second) continue;
        name.read_apart([&] { name.fail("another cue is named " + in_quotes(name.text())); });
      }
      return read(list);
    };
    return sheet;
  };
  static const ValueType<CueSheet> type = make();
  return type;
}

}  // namespace mocapd
