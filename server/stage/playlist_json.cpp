#include "stage/playlist_json.hpp"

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
  if (field["repeat"]) item.repeat = static_cast<std::uint32_t>(field["repeat"].whole_number(1, kMostPlays));
  if (field["align"]) item.align = static_cast<Align>(field["align"].choice(kAlignNames));
  if (field["label"]) item.label = field["label"].text();
  if (item.label.size() > kLongestLabel) field["label"].fail("is longer than the limit of 255 bytes", Fault::Limit);
  if (item.hold > 0 && item.hold < 1e-3) field["hold"].fail("must be 0, or 0.001 s or more", Fault::OutOfRange);
  return item;
}

OrderedJson to_json(const Item& item, const TimedItem& timed) {
  // A snapped item keeps the times that were asked for, or sending it back would move it further each time.
  const bool snapped = item.snap > 0;
  OrderedJson json = {{"id", item.id}, {"start", timed.start}, {"duration", timed.duration}, {"clip", item.clip}};
  if (!snapped || item.in) json["in"] = snapped ? *item.in : timed.in;
  if (!snapped || item.out) json["out"] = snapped ? *item.out : timed.out;
  if (!item.label.empty()) json["label"] = item.label;
  json["speed"] = item.speed;
  json["repeat"] = item.repeat;
  json["hold"] = item.hold;
  json["mirror"] = item.mirror;
  json["align"] = kAlignNames[static_cast<std::size_t>(item.align)];
  json["turn"] = item.turn;
  json["blend"] = {{"kind", kBlendNames[static_cast<std::size_t>(item.blend.kind)]}};
  if (item.blend.seconds) json["blend"]["seconds"] = *item.blend.seconds;
  json["snap"] = item.snap;
  if (snapped) json["snapped"] = {{"in", timed.in}, {"out", timed.out}};
  const auto centimetres = [](double metres) { return std::round(metres * 1e4) / 100; };
  if (timed.seam_cost) json["seam_cost_cm"] = centimetres(*timed.seam_cost);
  if (timed.repeat_cost) json["repeat_cost_cm"] = centimetres(*timed.repeat_cost);
  return json;
}

}  // namespace

std::vector<Item> read_items(const Field& items) {
  std::vector<Item> all;
  for (const Field& item : items.elements(kMostItems)) all.push_back(read_item(item));
  return all;
}

void read_playlist_options(const Field& object, Playlist& playlist) {
  object["loop"].read_boolean(playlist.loop);
  object["in_place"].read_boolean(playlist.in_place);
  object["within"].read_number(playlist.within, 0.01, 1e6);
}

OrderedJson to_json(const Playlist& playlist, const Timeline* timeline) {
  OrderedJson json = {{"loop", playlist.loop}, {"in_place", playlist.in_place}};
  if (playlist.within) json["within"] = *playlist.within;
  json["duration"] = timeline ? timeline->duration() : 0.0;
  OrderedJson& items = json["items"] = OrderedJson::array();
  for (std::size_t index = 0; index < playlist.items.size(); ++index) {
    items.push_back(to_json(playlist.items[index], timeline->items()[index]));
  }
  return json;
}

}  // namespace mocapd
