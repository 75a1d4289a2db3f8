#include "config/playlist_json.hpp"

#include <array>

#include <nlohmann/json.hpp>

#include "timeline/timeline_compiler.hpp"

namespace mocapd {
namespace {

constexpr std::array<std::string_view, 3> kAlignNames = {"continue", "position", "none"};
constexpr std::array<std::string_view, 3> kBlendNames = {"offset", "crossfade", "cut"};

constexpr double kAnyTime = 1e12;  ///< The clip itself gives the real range.
constexpr double kLongestHold = 1e6;
constexpr double kLongestBlend = 3600;
constexpr double kWidestSnap = 5;
constexpr std::size_t kLongestLabel = 255;

Blend read_blend(const Field& field) {
  Blend blend;
  if (field.is_number()) {
    blend.seconds = field.number(0, kLongestBlend);
  } else if (field.is_text()) {
    blend.kind = static_cast<Blend::Kind>(field.choice(kBlendNames));
  } else {
    field.allow({"kind", "seconds"});
    if (field["kind"]) blend.kind = static_cast<Blend::Kind>(field["kind"].choice(kBlendNames));
    field["seconds"].read_number(blend.seconds, 0, kLongestBlend);
  }
  return blend;
}

void read_repeat(const Field& field, Item& item) {
  if (!field.is_text()) return field.read_whole_number(item.repeat, 1, kMostPlays);
  if (field.text() != "until_next") field.fail_expecting(R"(a whole number or "until_next")");
  item.until_next = true;
}

OrderedJson to_json(const Blend& blend) {
  OrderedJson json = {{"kind", kBlendNames[static_cast<std::size_t>(blend.kind)]}};
  if (blend.seconds) json["seconds"] = *blend.seconds;
  return json;
}

/// Every field that has a value.
OrderedJson settings_of(const Item& item) {
  OrderedJson json = {{"clip", item.clip}};
  if (item.in) json["in"] = *item.in;
  if (item.out) json["out"] = *item.out;
  if (!item.label.empty()) json["label"] = item.label;
  json.update({{"speed", item.speed},
               {"repeat", item.until_next ? OrderedJson("until_next") : OrderedJson(item.repeat)},
               {"hold", item.hold},
               {"mirror", item.mirror},
               {"align", kAlignNames[static_cast<std::size_t>(item.align)]},
               {"turn", item.turn},
               {"blend", to_json(item.blend)},
               {"snap", item.snap}});
  return json;
}

/// Only what differs from the defaults.
OrderedJson to_saved_json(const Item& item) {
  static const OrderedJson defaults = settings_of(Item());
  OrderedJson json = settings_of(item);
  for (const auto& [key, value] : defaults.items()) {
    if (key != "clip" && json[key] == value) json.erase(key);
  }
  return json;
}

OrderedJson options_of(const Playlist& playlist) {
  OrderedJson json = {{"loop", playlist.loop}, {"in_place", playlist.in_place}};
  if (playlist.within) json["within"] = *playlist.within;
  return json;
}

OrderedJson to_json(Item item, const TimedItem& timed) {
  // A snapped item keeps the times that were asked for, or sending it back would move it further each time.
  const bool snapped = item.snap > 0;
  if (!snapped) {
    item.in = timed.in;
    item.out = timed.out;
  }
  OrderedJson json = {{"id", item.id}, {"start", timed.start}, {"duration", timed.duration}};
  json.update(settings_of(item));
  if (snapped) json["snapped"] = {{"in", timed.in}, {"out", timed.out}};
  const auto centimetres = [](double metres) { return std::round(metres * 1e4) / 100; };
  if (timed.seam_cost) json["seam_cost_cm"] = centimetres(*timed.seam_cost);
  if (timed.repeat_cost) json["repeat_cost_cm"] = centimetres(*timed.repeat_cost);
  return json;
}

}  // namespace

Item read_item(const Field& field) {
  // The last six are what to_json adds, so that its result can be read back.
  field.allow({"clip", "in", "out", "label", "speed", "repeat", "hold", "mirror", "align", "turn", "blend", "snap",
               "id", "start", "duration", "snapped", "seam_cost_cm", "repeat_cost_cm"});
  Item item{.clip = field["clip"].text(), .blend = read_blend(field["blend"])};
  field["in"].read_number(item.in, -kAnyTime, kAnyTime);
  field["out"].read_number(item.out, -kAnyTime, kAnyTime);
  field["speed"].read_number(item.speed, 0.001, 100);
  field["hold"].read_number(item.hold, 0, kLongestHold);
  field["turn"].read_number(item.turn, -3600, 3600);
  field["snap"].read_number(item.snap, 0, kWidestSnap);
  field["mirror"].read_boolean(item.mirror);
  field["align"].read_choice(item.align, kAlignNames);
  read_repeat(field["repeat"], item);
  if (field["label"]) item.label = field["label"].text();
  if (item.label.size() > kLongestLabel) field["label"].fail("is longer than the limit of 255 bytes", Fault::Limit);
  if (item.hold > 0 && item.hold < 1e-3) field["hold"].fail("must be 0, or 0.001 s or more", Fault::OutOfRange);
  return item;
}

Item updated_item(const Item& item, const Field& changes) {
  if (!changes) changes.fail_expecting("an object");
  Json merged = settings_of(item);
  for (const auto& [key, value] : changes.members()) merged[key] = value.json();
  Item updated = under_path(changes.path(), [&] { return read_item(Field(merged)); });
  updated.id = item.id;
  if (updated.clip == item.clip) updated.capture = item.capture;
  return updated;
}

std::vector<Item> read_items(const Field& items) {
  std::vector<Item> all;
  for (const Field& item : items.elements(kMostItems)) all.push_back(read_item(item));
  return all;
}

void read_playlist_options(const Field& object, Playlist& playlist) {
  object["loop"].read_boolean(playlist.loop);
  object["in_place"].read_boolean(playlist.in_place);
  const Field within = object["within"];
  if (within.is_number() && within.json() == 0) return playlist.within.reset();
  within.read_number(playlist.within, 0.01, 1e6);
}

OrderedJson to_json(const Playlist& playlist, const Timeline* timeline) {
  OrderedJson json = options_of(playlist);
  json["duration"] = timeline ? timeline->duration() : 0.0;
  OrderedJson& items = json["items"] = OrderedJson::array();
  for (std::size_t index = 0; index < playlist.items.size(); ++index) {
    items.push_back(to_json(playlist.items[index], timeline->items()[index]));
  }
  return json;
}

OrderedJson to_saved_json(const Playlist& playlist) {
  OrderedJson json = options_of(playlist);
  OrderedJson& items = json["items"] = OrderedJson::array();
  for (const Item& item : playlist.items) items.push_back(to_saved_json(item));
  return json;
}

}  // namespace mocapd
