#include "config/layer_json.hpp"

#include <algorithm>
#include <set>

#include "config/playlist_json.hpp"
#include "formats/limits.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

constexpr std::array<std::string_view, 2> kLayerModeNames = {"override", "additive"};
constexpr std::array<std::string_view, 5> kCutKeys = {"clip", "in", "out", "speed", "mirror"};
constexpr double kFurthestPoint = 1e9;  ///< Metres.

ValueType<MaskSettings> mask_type() {
  const auto region = value::choice<BodyRegion>(kBodyRegionNames);
  const auto joints = value::list(value::name(), limits::kJoints);
  const auto read = [=](const Field& field) -> MaskSettings {
    if (!field.json().is_array()) return region.read(field);
    if (field.json().empty()) field.fail_expecting("a joint at least");
    return joints.read(field);
  };
  const auto write = [=](const MaskSettings& mask) {
    return mask.index() == 0 ? region.write(std::get<0>(mask)) : OrderedJson(std::get<1>(mask));
  };
  return {Schema::any_of({region.schema, joints.schema.with({{"minItems", 1}})}), read, write};
}

void check_source_keys(const Field& object) {
  const char* given = nullptr;
  for (const char* key : {"clip", "items", "input"}) {
    if (!object[key]) continue;
    if (given != nullptr) object[key].fail("does not go with " + in_quotes(given) + "; a layer has one source");
    given = key;
  }
  for (const std::string_view key : kCutKeys) {
    if (object[key] && !object["clip"]) object[key].fail(R"(goes only with "clip")");
  }
}

/// The keys of a source go together, so this reads them all.
void read_layer_source(const Field& object, LayerSettings& layer) {
  check_source_keys(object);
  if (names_layer_source(object)) {
    layer.input = object["input"] ? object["input"].name() : "";
    layer.is_list = static_cast<bool>(object["items"]);
    layer.playlist.items = layer.is_list ? item_list().read(object["items"]) : std::vector<Item>();
    if (layer.is_list && layer.playlist.items.empty()) object["items"].fail_expecting("an item at least");
    refuse_marks(object["items"], layer.playlist.items);
  }
  if (object["clip"]) {
    Json cut = Json::object();
    for (const std::string_view key : kCutKeys) {
      if (object[key]) cut[key] = object[key].json();
    }
    layer.playlist.items = {under_path(object.path(), [&] { return item_fields().read(Field(cut)); })};
  }
  if (layer.is_live() && layer.playlist.loop) object["loop"].fail("is for clips, and not for an input");
  for (std::size_t index = 0; index < layer.playlist.items.size(); ++index) {
    if (!layer.playlist.items[index].until_next) continue;
    object["items"].elements(kMostItems)[index]["repeat"].fail(R"(nothing tells a layer to go on; use "loop")");
  }
}

const FieldTable<LayerSettings>& named_layer_fields() {
  static const auto table = FieldTable<LayerSettings>()
                                .add("name", &LayerSettings::name, value::name(), "A name that no other layer has.")
                                .required()
                                .add_all(layer_fields(), std::identity())
                                .then([](const Field& object, LayerSettings& layer) {
                                  read_layer_source(object, layer);
                                  if (!names_layer_source(object))
                                    object.fail(R"(needs a "clip", "items" or an "input")");
                                });
  return table;
}

ValueType<AimPoint> aim_point_type() {
  using namespace value;
  const auto character = FieldTable<AimPoint>()
                             .add("character", &AimPoint::character, name(), "The character to aim at.")
                             .required()
                             .add("joint", &AimPoint::joint, name(), "One of its joints. By default that is its head.");
  const auto target =
      FieldTable<AimPoint>().add("target", &AimPoint::target, name(), "A point that target.set moves.").required();
  const auto read = [=](const Field& field) {
    if (!field || !field.json().is_object()) field.fail_expecting("{x, y, z}, {character, joint} or {target}");
    field.allow({"x", "y", "z", "character", "joint", "target"});
    if (field["character"] || field["joint"]) return character.read(field);
    return (field["target"] ? target : point_fields()).read(field);
  };
  const auto write = [=](const AimPoint& at) {
    if (!at.character.empty()) return character.write(at);
    return (at.target.empty() ? point_fields() : target).write(at);
  };
  const Schema schema = Schema::any_of({point_fields().schema(), character.schema(), target.schema()});
  return {schema.with({{"description", "A point, a character or a named target."}}).named("aim_point"), read, write};
}

/// A list in which no two have the same value for `key`.
template <class Settings>
ValueType<std::vector<Settings>> distinct_list(const FieldTable<Settings>& table, const Schema& schema,
                                               std::size_t limit, const char* key) {
  ValueType<std::vector<Settings>> type = value::list(table.type().described_as(schema), limit);
  type.read = [read = type.read, limit, key](const Field& field) {
    std::vector<Settings> all = read(field);
    std::set<std::string> seen;
    for (const Field& one : field.elements(limit)) {
      if (!one.json().is_object() || !one[key].is_text() || seen.insert(one[key].text()).second) continue;
      one[key].fail("an earlier one is " + in_quotes(one[key].text()) + " too");
    }
    return all;
  };
  type.write = [&table](const std::vector<Settings>& all) {
    OrderedJson json;
    for (const Settings& one : all) json.push_back(table.write(one, FieldTable<Settings>::Defaults::LeftOut));
    return json;
  };
  return type;
}

FieldTable<LayerSettings> layer_source_fields() {
  const auto read_later = [](const Field&, LayerSettings&) {};
  const auto written = [](const Item& item) { return item_fields().write(item, FieldTable<Item>::Defaults::LeftOut); };
  FieldTable<LayerSettings> table;
  for (const KeyDescription& key : item_fields().keys()) {
    if (std::ranges::count(kCutKeys, key.name) == 0) continue;
    table.add_custom(key.name, key.schema, key.meaning, read_later, [=, name = key.name](const LayerSettings& layer) {
      const bool is_cut = !layer.is_list && !layer.playlist.items.empty();
      return is_cut ? written(layer.playlist.items.front()).value(std::string(name), OrderedJson()) : OrderedJson();
    });
  }
  const auto write_items = [](const LayerSettings& layer) {
    return layer.is_list ? to_saved_json(layer.playlist)["items"] : OrderedJson();
  };
  const auto loop = [](auto& layer) -> auto& { return layer.playlist.loop; };
  return table.add_custom("items", item_list().schema, "Several cuts, in place of clip.", read_later, write_items)
      .add("loop", loop, value::boolean(), "Whether it plays again and again. If not, it fades out and goes.")
      .add("input", &LayerSettings::input, value::name(), "The name of a live input, in place of clip.");
}

}  // namespace

const FieldTable<LayerSettings>& layer_fields() {
  using namespace value;
  static const auto table =
      layer_source_fields()
          .add("mask", &LayerSettings::mask, mask_type(), "What it moves: a region, or joints with all below them.")
          .add("mode", &LayerSettings::mode, choice<LayerMode>(kLayerModeNames),
               "Whether it replaces the pose, or adds how its source differs from its first frame.")
          .add("weight", &LayerSettings::weight, number(0, 1), "How much of it shows.")
          .add("fade", &LayerSettings::fade, seconds(0, kLongestFade.count()),
               "The seconds in which it comes and goes. By default that is 0.3, or 0.5 for an input.")
          .then(read_layer_source);
  return table;
}

const FieldTable<AimSettings>& aim_fields() {
  using namespace value;
  static const auto table =
      FieldTable<AimSettings>()
          .add("part", &AimSettings::part, choice<AimPart>(kAimPartNames), "The head looks, and a hand reaches.")
          .required()
          .add("at", &AimSettings::at, aim_point_type(), "What it is aimed at.")
          .required()
          .add("weight", &AimSettings::weight, number(0, 1), "How much of the turn is made.")
          .add("fade", &AimSettings::fade, seconds(0, kLongestFade.count()), "The seconds in which it comes and goes.");
  return table;
}

const FieldTable<AimPoint>& point_fields() {
  const auto axis = [](int index) { return [index](auto& at) -> auto& { return at.point[index]; }; };
  const ValueType<double> metres = value::number(-kFurthestPoint, kFurthestPoint);
  static const auto table = FieldTable<AimPoint>()
                                .add("x", axis(0), metres, "The metres along X.")
                                .required()
                                .add("y", axis(1), metres, "The metres above the floor.")
                                .required()
                                .add("z", axis(2), metres, "The metres along Z.")
                                .required();
  return table;
}

bool names_layer_source(const Field& object) { return object["clip"] || object["items"] || object["input"]; }

ValueType<std::vector<LayerSettings>> layer_list() {
  const Schema schema = named_layer_fields().schema().with({{"description", "Motion over some of a figure's joints."}});
  return distinct_list(named_layer_fields(), schema.named("layer"), kMostLayers, "name");
}

ValueType<std::vector<AimSettings>> aim_list() {
  const Schema schema = aim_fields().schema().with({{"description", "A look or a reach."}});
  return distinct_list(aim_fields(), schema.named("aim"), kAimPartNames.size(), "part");
}

OrderedJson to_json(const LayerSettings& layer) {
  OrderedJson json = named_layer_fields().write(layer);
  if (layer.is_live()) json.erase("loop");
  return json;
}

}  // namespace mocapd
