#include "config/playlist_json.hpp"

#include <array>
#include <cassert>
#include <cmath>

#include "config/steering_json.hpp"

namespace mocapd {

namespace {

constexpr std::array<std::string_view, 3> kAlignNames = {"continue", "position", "none"};
constexpr std::array<std::string_view, 3> kBlendNames = {"offset", "crossfade", "cut"};

/// What compiling adds to an item. They are accepted, so that the result of `playlist.get` can be sent back.
constexpr std::array<std::string_view, 6> kCompiledKeys = {"id",      "start",        "duration",
                                                           "snapped", "seam_cost_cm", "repeat_cost_cm"};

constexpr double kLongestHold = 1e6;  ///< Seconds, as are the next two.
constexpr double kLongestBlend = 3600;
constexpr double kWidestSnap = 5;
constexpr std::size_t kLongestLabel = 255;

/// Any time is read, since the clip's own range makes the better message.
ValueType<Seconds> clip_time() {
  return value::seconds(-1e12, 1e12).described_as(Schema::of({{"type", "number"}, {"minimum", 0}}));
}

ValueType<Blend> blend_type() {
  const auto kind = value::choice<Blend::Kind>(kBlendNames);
  const auto seconds = value::seconds(0, kLongestBlend);
  const auto both =
      FieldTable<Blend>()
          .add("kind", &Blend::kind, kind, "How the two cuts are joined.")
          .add("seconds", &Blend::seconds, seconds, "How long it lasts on each side. Without this, the seam chooses.");
  const auto read = [=](const Field& field) -> Blend {
    if (field.is_number()) return {.seconds = seconds.read(field)};
    return field.is_text() ? Blend{kind.read(field)} : both.read(field);
  };
  return {Schema::any_of({seconds.schema, kind.schema, both.schema()}), read,
          [=](const Blend& blend) { return both.write(blend); }};
}

void read_repeat(const Field& field, Item& item) {
  if (!field.is_text()) return field.read_whole_number(item.repeat, 1, kMostPlays);
  if (field.text() != "until_next") field.fail_expecting(R"(a whole number or "until_next")");
  item.until_next = true;
}

OrderedJson write_repeat(const Item& item) {
  return item.until_next ? OrderedJson("until_next") : OrderedJson(item.repeat);
}

/// The server chooses a walk's cuts and seams, so what would set those does not go with one.
void check_mark(const Field& object, const Item& item) {
  const auto refuse_if = [&](bool is_wrong, const char* key, const char* reason) {
    if (is_wrong) object[key].fail(reason);
  };
  for (const char* key : {"via", "face", "pace", "faced"}) {
    refuse_if(object[key] && !item.is_mark(), key, R"(goes only with "to")");
  }
  if (!item.is_mark()) return;
  constexpr const char* kPlanned = R"(does not go with "to", whose walk is planned for it)";
  refuse_if(item.speed != 1, "speed", R"(does not go with "to"; use "pace")");
  refuse_if(item.turn != 0, "turn", R"(does not go with "to"; use "face")");
  refuse_if(item.repeat != 1 || item.until_next, "repeat", kPlanned);
  refuse_if(item.align != Align::Continue, "align", kPlanned);
  refuse_if(item.blend != Blend(), "blend", kPlanned);
  refuse_if(item.snap != 0_s, "snap", kPlanned);
  refuse_if(item.mark.faced && item.mark.character.empty(), "faced", R"(goes only with a character's name in "face")");
  if (!item.clip.empty()) return;
  constexpr const char* kOfAClip = R"(goes only with a "clip")";
  refuse_if(item.in.has_value(), "in", kOfAClip);
  refuse_if(item.out.has_value(), "out", kOfAClip);
  refuse_if(item.mirror, "mirror", kOfAClip);
}

void check_item(const Field& object, const Item& item) {
  if (!object["clip"] && !item.is_mark()) object["clip"].fail_expecting("text");
  check_mark(object, item);
  if (item.label.size() > kLongestLabel) object["label"].fail("is longer than the limit of 255 bytes", Fault::Limit);
  if (item.hold > 0_s && item.hold < 0.001_s) object["hold"].fail("must be 0, or 0.001 s or more", Fault::OutOfRange);
}

void read_within(const Field& field, Playlist& playlist) {
  const bool is_off = field.is_number() && field.json() == 0;
  playlist.within = is_off ? std::nullopt : std::optional(field.number(0.01, 1e6));
}

OrderedJson write_within(const Playlist& playlist) {
  return playlist.within ? OrderedJson(*playlist.within) : OrderedJson();
}

OrderedJson to_json(Item item, const TimedItem& timed) {
  // A snapped item keeps the times that were asked for, or sending it back would move it further each time.
  const bool snapped = item.snap > 0_s;
  if (!snapped && !item.is_mark()) {
    item.in = timed.in;
    item.out = timed.out;
  }
  OrderedJson json = {{"id", item.id}, {"start", timed.start.count()}, {"duration", timed.duration.count()}};
  json.update(item_fields().write(item));
  if (snapped) json["snapped"] = {{"in", timed.in.count()}, {"out", timed.out.count()}};
  const auto centimetres = [](double metres) { return std::round(metres * 1e4) / 100; };
  if (timed.seam_cost) json["seam_cost_cm"] = centimetres(*timed.seam_cost);
  if (timed.repeat_cost) json["repeat_cost_cm"] = centimetres(*timed.repeat_cost);
  return json;
}

}  // namespace

const FieldTable<Item>& item_fields() {
  using namespace value;
  static const auto table =
      FieldTable<Item>()
          .add("clip", &Item::clip, text(), "The clip's path below a library folder, with or without its extension.")
          .add("in", &Item::in, clip_time(), "Where the cut starts, in seconds of the clip's file.")
          .add("out", &Item::out, clip_time(), "Where the cut ends, in seconds of the clip's file.")
          .add("label", &Item::label, text().with({{"maxLength", kLongestLabel}}),
               "A name that commands accept in place of the id.")
          .add("speed", &Item::speed, number(0.001, 100), "How fast the cut plays.")
          .add_custom(
              "repeat", Schema::any_of({whole_number(1, kMostPlays).schema, Schema::of({{"const", "until_next"}})}),
              "How many times it plays, or until_next to loop until it is told to go on.", read_repeat, write_repeat)
          .add("hold", &Item::hold, seconds(0, kLongestHold),
               "The seconds for which the last pose is held, after the last play.")
          .add("mirror", &Item::mirror, boolean(), "Whether left and right are swapped.")
          .add("align", &Item::align, choice<Align>(kAlignNames),
               "With position it keeps the captured facing, and with none the captured position too.")
          .add("turn", &Item::turn, number(-3600, 3600), "The degrees by which it turns at each play.")
          .add("blend", &Item::blend, blend_type(),
               "The seam into this item: its seconds on each side, its kind, or both. 0 is a hard cut.")
          .add("snap", &Item::snap, seconds(0, kWidestSnap),
               "The seconds by which in and out may move to a better join.")
          .add_all(mark_fields(), &Item::mark)
          .ignoring(kCompiledKeys)
          .then(check_item);
  return table;
}

const FieldTable<Playlist>& playlist_option_fields() {
  using namespace value;
  static const auto table =
      FieldTable<Playlist>()
          .add("loop", &Playlist::loop, boolean(),
               "Whether it plays again and again, with each pass continuing from the last.")
          .add("in_place", &Playlist::in_place, boolean(), "Whether the pelvis stays over one point.")
          .add_custom("within", number(0, 1e6).schema,
                      "The metres from its start within which a loop stays. 0 is no limit.", read_within, write_within);
  return table;
}

ValueType<Item> item_type() {
  const auto having = [](const char* key) { return OrderedJson{{"required", OrderedJson::array({key})}}; };
  const Schema schema = item_fields().schema().with({{"description", "One cut of a clip, or a walk to a mark."},
                                                     {"anyOf", OrderedJson::array({having("clip"), having("to")})}});
  return {schema.named("item"), item_fields().type().read,
          [](const Item& item) { return item_fields().write(item, FieldTable<Item>::Defaults::LeftOut); }};
}

const ValueType<std::vector<Item>>& item_list() {
  static const ValueType<std::vector<Item>> type = value::list(item_type(), kMostItems);
  return type;
}

void refuse_marks(const Field& list, std::span<const Item> items) {
  const auto mark = std::ranges::find_if(items, &Item::is_mark);
  if (mark == items.end()) return;
  list.elements(kMostItems)[static_cast<std::size_t>(mark - items.begin())]["to"].fail("goes only in a playlist");
}

Item updated_item(const Item& item, const Field& changes) {
  if (!changes) changes.fail_expecting("an object");
  Json merged = item_fields().write(item);
  if (changes["face"].is_given() || changes["to"].is_given()) merged.erase("faced");
  for (const auto& [key, change] : changes.members()) merged[key] = change.json();
  Item updated = under_path(changes.path(), [&] { return item_fields().read(Field(merged)); });
  updated.id = item.id;
  if (updated.clip == item.clip) updated.capture = item.capture;
  return updated;
}

OrderedJson to_saved_json(const Playlist& playlist) {
  OrderedJson json = playlist_option_fields().write(playlist);
  OrderedJson& items = json["items"] = OrderedJson::array();
  for (const Item& item : playlist.items) {
    items.push_back(item_fields().write(item, FieldTable<Item>::Defaults::LeftOut));
  }
  return json;
}

Playlist read_saved_playlist(const Field& object) {
  static constexpr std::array<std::string_view, 4> kOfAFile = {"version", "character", "revision", "duration"};
  static const auto table =
      FieldTable(playlist_option_fields()).add("items", &Playlist::items, item_list()).required().ignoring(kOfAFile);
  return table.read(object);
}

OrderedJson to_json(const Playlist& playlist, const Timeline* timeline) {
  assert(timeline != nullptr || playlist.items.empty());
  OrderedJson json = playlist_option_fields().write(playlist);
  json["duration"] = timeline ? timeline->duration().count() : 0.0;
  OrderedJson& items = json["items"] = OrderedJson::array();
  for (std::size_t index = 0; index < playlist.items.size(); ++index) {
    items.push_back(to_json(playlist.items[index], timeline->items()[index]));
  }
  return json;
}

Schema compiled_item_schema() {
  const auto key = [](std::string_view name, const char* type, std::string_view meaning, bool is_required) {
    return KeyDescription{name, meaning, Schema::of({{"type", type}}), is_required};
  };
  std::vector<KeyDescription> keys = {
      key("id", "integer", "The item's id, which is never reused.", true),
      key("start", "number", "The playhead at which it starts.", true),
      key("duration", "number", "The seconds for which it plays, with its repeats and its hold.", true),
      key("snapped", "object", "The in and out that snap chose.", false),
      key("seam_cost_cm", "number", "How far apart the two poses are at the seam into it.", false),
      key("repeat_cost_cm", "number", "How far apart the two poses are where it repeats.", false)};
  keys.insert(keys.end(), item_fields().keys().begin(), item_fields().keys().end());
  return object_schema(keys, {})
      .with({{"description", "An item, with what compiling made of it."}})
      .named("compiled_item");
}

}  // namespace mocapd
