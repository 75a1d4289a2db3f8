#include "config/library_json.hpp"

#include <array>

#include "formats/limits.hpp"
#include "json/field_table.hpp"

namespace mocapd {

namespace {

constexpr std::size_t kMostFolders = 256;
constexpr std::array<std::string_view, 2> kPositionModes = {"replace", "add"};

ValueType<SignedAxis> axis_type() {
  return {
      value::text().schema.with({{"pattern", "^[-+]?[xyzXYZ]$"}, {"examples", OrderedJson::array({"y", "z"})}}),
      [](const Field& field) { return under_path(field.path(), [text = field.text()] { return parse_axis(text); }); },
      [](const SignedAxis& axis) { return OrderedJson(axis.name()); }};
}

ValueType<ClipSettings::TPose> t_pose_type() {
  using TPose = ClipSettings::TPose;
  const auto frame =
      FieldTable<TPose>()
          .add("clip", &TPose::clip, value::text(), "The clip that has the pose. By default it is this one.")
          .add("time", &TPose::time, value::seconds(0, 1e9), "The time of the pose in that clip.");
  return {Schema::any_of({value::text().schema, frame.schema()}),
          [frame](const Field& field) { return field.is_text() ? TPose{field.text()} : frame.read(field); }};
}

FieldTable<ClipSettings> clip_settings_fields() {
  using namespace value;
  using Settings = ClipSettings;
  const ValueType<std::string> joint{text().schema.or_null(),
                                     [](const Field& field) { return field ? field.text() : ""; }};
  return FieldTable<Settings>()
      .add("units", &Settings::metres_per_unit, units_type())
      .add("up", &Settings::up, axis_type(), "The axis that is up.")
      .add("floor", &Settings::floor, number(-limits::kLargestValue, limits::kLargestValue),
           "The floor's height, in the file's units.")
      .add("rate", &Settings::rate, number(kSlowestClipRate, kFastestClipRate), "The clip's true frames a second.")
      .add("leading_t_pose", &Settings::leading_t_pose, boolean(), "Whether frame 0 is a calibration pose.")
      .add("position_channels", &Settings::add_positions, choice<bool>(kPositionModes),
           "Whether position channels replace the offsets or add to them.")
      .add("travel", &Settings::travel, choice<Travel>(kTravelNames),
           "from_feet gives a cycle that is in place the travel that keeps its planted feet still.")
      .add("humanoid", &Settings::humanoid, map(joint), "The names of joints, by bone. null leaves a bone out.")
      .add("t_pose", &Settings::t_pose, t_pose_type(), "A frame in which this skeleton stands in a T-pose.")
      .add("animation", &Settings::animation, text(), "Which of a file's animations the clip's own name means.");
}

ValueType<ClipSettings> clip_settings_type() {
  const auto type = clip_settings_fields().type().with({{"description", "Overrides what is detected of a clip."}});
  return type.described_as(type.schema.named("clip_settings"));
}

}  // namespace

ValueType<LibraryConfig> library_type() {
  using namespace value;
  const auto folders = list(path(), kMostFolders).with({{"minItems", 1}});
  const auto read_folders = [folders](const Field& field, LibraryConfig& library) {
    if (field) library.folders = folders.read(field);
    if (library.folders.empty()) field.fail("is missing or empty; expected a list of the folders that hold the clips");
  };
  return FieldTable<LibraryConfig>()
      .add_custom("folders", folders.schema, "The folders that are searched for clips, with their subfolders.",
                  read_folders)
      .required()
      .add("clips", &LibraryConfig::clips, map(clip_settings_type()), "Settings, by the names of clips.")
      .add("follow_links", &LibraryConfig::follow_links, boolean(),
           "Whether links to files outside the folders are read.")
      .add("memory_mb", &LibraryConfig::memory_mb, number(1, 1e7),
           "The megabytes that clips may take in memory. Those that are playing stay even beyond it.")
      .add("uploads", &LibraryConfig::uploads, path(),
           "The folder that uploaded clips go to. It is a part of the library.")
      .add("upload_limit_mb", &LibraryConfig::upload_limit_mb, number(0.001, 2000), "The most megabytes in one upload.")
      .type();
}

ValueType<double> units_type() {
  const ValueType<double> metres = value::number(kSmallestUnit, kLargestUnit);
  const Schema by_name = value::text().schema.with(
      {{"pattern", "^(m|cm|mm|in|ft|(centi|milli)?met(re|er)s?|inch(es)?|foot|feet|[0-9.eE+-]+)$"},
       {"examples", {"m", "cm", "mm", "in", "ft"}}});
  const auto read = [metres](const Field& field) {
    if (!field.is_text()) return metres.read(field);
    return under_path(field.path(), [&] { return parse_units(field.text()); });
  };
  return {Schema::any_of({by_name, metres.schema})
              .or_null()
              .with({{"description", "A unit's name, or the metres in one unit."}})
              .named("units"),
          read, metres.write};
}

OrderedJson to_json(const ClipSettings& settings) {
  return clip_settings_fields().write(settings, FieldTable<ClipSettings>::Defaults::LeftOut);
}

}  // namespace mocapd
