#include "config/steering_json.hpp"

#include <fmt/format.h>

#include "config/character_json.hpp"
#include "config/playlist_json.hpp"

namespace mocapd {
namespace {

constexpr double kNarrowestArea = 0.5;  ///< Metres.

ValueType<double> pace_type() { return value::number(0.1, 15); }

/// The list writes its elements, and an empty one is left out.
template <class Value>
ValueType<std::vector<Value>> written_list(const ValueType<Value>& element, std::size_t limit) {
  ValueType<std::vector<Value>> type = value::list(element, limit);
  type.write = [write = element.write](const std::vector<Value>& all) {
    OrderedJson json;
    for (const Value& one : all) json.push_back(write(one));
    return json;
  };
  return type;
}

ValueType<GroundPoint> ground_point_type() {
  const Schema schema = ground_point_fields().schema().or_null().with({{"description", "A point on the floor."}});
  return {schema.named("ground_point"), ground_point_fields().type().read,
          [](const GroundPoint& point) { return ground_point_fields().write(point); }};
}

void read_face(const Field& field, Mark& mark) {
  if (!field.is_text() && !field.is_number()) field.fail_expecting("a yaw in degrees, or a character's name");
  if (field.is_text()) mark.character = field.name();
  if (field.is_number()) mark.yaw = field.number(-kWidestYaw, kWidestYaw);
}

OrderedJson write_face(const Mark& mark) {
  if (mark.yaw) return *mark.yaw;
  return mark.character.empty() ? OrderedJson() : OrderedJson(mark.character);
}

ValueType<Area> area_type() {
  const auto corners = value::list(value::number(-kFurthestPlace, kFurthestPlace), 4);
  const auto read = [corners](const Field& field) {
    const std::vector<double> ends = corners.read(field);
    if (ends.size() != 4) field.fail_expecting("four numbers: x0, z0, x1 and z1");
    const std::array points = {GroundPoint(ends[0], ends[1]), GroundPoint(ends[2], ends[3])};
    const Area area{glm::min(points[0], points[1]), glm::max(points[0], points[1])};
    const GroundPoint size = area.most - area.least;
    if (std::min(size.x, size.y) < kNarrowestArea) {
      field.fail(fmt::format("is {} by {} m, and must be at least {} m each way; the order is x0, z0, x1, z1", size.x,
                             size.y, kNarrowestArea),
                 Fault::OutOfRange);
    }
    return area;
  };
  return {corners.schema.with({{"minItems", 4}}), read, [](const Area& area) {
            return OrderedJson::array({area.least.x, area.least.y, area.most.x, area.most.y});
          }};
}

ValueType<GaitSettings::Part> gait_part_type() {
  using Part = GaitSettings::Part;
  const auto time = value::seconds(0, 1e12);
  const auto table = FieldTable<Part>()
                         .add("clip", &Part::clip, value::text(), "A clip's name, in which * matches anything.")
                         .required()
                         .add("in", &Part::in, time, "Where the locomotion starts, in seconds of the clip's file.")
                         .add("out", &Part::out, time, "Where it ends.");
  return {Schema::any_of({value::text().schema, table.schema()}),
          [table](const Field& field) { return field.is_text() ? Part{field.text()} : table.read(field); }};
}

}  // namespace

const FieldTable<GroundPoint>& ground_point_fields() {
  const auto metres = value::number(-kFurthestPlace, kFurthestPlace);
  static const auto table = FieldTable<GroundPoint>()
                                .add(
                                    "x", [](auto& point) -> auto& { return point.x; }, metres, "The metres along X.")
                                .required()
                                .add(
                                    "z", [](auto& point) -> auto& { return point.y; }, metres, "The metres along Z.")
                                .required();
  return table;
}

const FieldTable<Mark>& mark_option_fields() {
  static const auto table =
      FieldTable<Mark>()
          .add("via", &Mark::via, written_list(ground_point_type(), kMostViaPoints),
               "Points that it passes on the way.")
          .add_custom("face", Schema::any_of({value::number(-kWidestYaw, kWidestYaw).schema, value::name().schema}),
                      "The yaw in degrees, or the character, that it ends facing. By default it faces the way it came.",
                      read_face, write_face)
          .add("pace", &Mark::pace, pace_type(), "Metres a second. By default that is the gait's own.");
  return table;
}

const FieldTable<Mark>& mark_fields() {
  static const auto table = FieldTable<Mark>()
                                .add("to", &Mark::to, ground_point_type(), "The mark that it walks to.")
                                .add_all(mark_option_fields(), std::identity())
                                .add("faced", &Mark::faced, ground_point_type(),
                                     "Where the character in face was found. The server writes it.");
  return table;
}

const FieldTable<WanderSettings>& wander_fields() {
  using namespace value;
  using Settings = WanderSettings;
  static const auto table =
      FieldTable<Settings>()
          .add("area", &Settings::area, area_type(), "The corners x0, z0, x1 and z1, between which the pelvis stays.")
          .required()
          .add("avoid", &Settings::avoid, number(0, 100),
               "The least metres from its pelvis to any other, or to a target.")
          .add("seed", &Settings::seed, whole_number(0, kMostExactInteger), "The same seed gives the same walk.")
          .add("pace", &Settings::pace, pace_type(), "The metres a second around which each walk's pace is chosen.")
          .add("idles", &Settings::idles, written_list(item_type(), kMostIdles), "What it may play between walks.")
          .then([](const Field& object, const Settings& settings) { refuse_marks(object["idles"], settings.idles); });
  return table;
}

ValueType<WanderSettings> wander_type() {
  const Schema schema = wander_fields().schema().or_null().with({{"description", "Where and how it wanders."}});
  return {schema.named("wander"), wander_fields().type().read,
          [](const WanderSettings& settings) { return wander_fields().write(settings); }};
}

ValueType<std::map<std::string, GaitSettings>> gaits_type() {
  const auto parts = value::list(gait_part_type(), kMostGaitClips);
  const auto gait = FieldTable<GaitSettings>()
                        .add("clips", &GaitSettings::clips, parts.with({{"minItems", 1}}), "Its locomotion.")
                        .required()
                        .add("mirror", &GaitSettings::mirror, value::boolean(), "False leaves out the mirror images.")
                        .then([](const Field& object, const GaitSettings& settings) {
                          if (settings.clips.empty()) object["clips"].fail_expecting("a clip at least");
                        })
                        .type();
  auto type = value::map(gait.described_as(gait.schema.with({{"description", "Clips to walk with."}}).named("gait")));
  type.read = [read = type.read](const Field& field) {
    if (field.members().size() > kMostGaits)
      field.fail(fmt::format("has more than the limit of {}", kMostGaits), Fault::Limit);
    return read(field);
  };
  return type;
}

}  // namespace mocapd
