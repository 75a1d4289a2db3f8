#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "library/clip_report.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

std::string text_of(const OrderedJson& value) { return printable(value.get<std::string>()); }
double number_of(const OrderedJson& value) { return value.get<double>(); }

/// Prints lengths to about a thousandth of the figure's height, so that noise reads as 0.
class LengthText {
 public:
  explicit LengthText(const OrderedJson& report) {
    const double height = number_of(report["detected"]["height"]);
    if (height > 0) step_ = std::pow(10, std::floor(std::log10(height)) - 3);
  }

  std::string number(const OrderedJson& value) const {
    return fmt::format("{:.6g}", std::round(number_of(value) / step_) * step_ + 0.0);  // Adding 0 makes -0 plain.
  }
  std::string vector(const OrderedJson& v) const { return number(v[0]) + ' ' + number(v[1]) + ' ' + number(v[2]); }

 private:
  double step_ = 1e-3;
};

/// Aligns every column but the last.
void print_table(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths(rows[0].size());
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], row[column].size());
    }
  }
  for (const auto& row : rows) {
    for (std::size_t column = 0; column + 1 < row.size(); ++column) fmt::print("  {:<{}}", row[column], widths[column]);
    fmt::print("  {}\n", row.back());
  }
}

std::string units_text(const OrderedJson& detected) {
  const double metres = number_of(detected["metres_per_unit"]);
  const std::map<std::string, std::string> reasons = {{"given", "as given"},
                                                      {"file", "as the file says"},
                                                      {"standard", "the standard unit that fits a person"},
                                                      {"scaled", "scaled, since no standard unit fits a person"}};
  return fmt::format("{}, {}; the figure is {:.2f} m tall",
                     detected["units"].is_null() ? fmt::format("{:.6g} m", metres) : text_of(detected["units"]),
                     reasons.at(detected["units_from"]), number_of(detected["height"]) * metres);
}

std::string travel_text(const OrderedJson& detected) {
  if (detected["travel"] == "from_feet") return "from its feet";
  return detected["in_place"] ? R"(it looks in-place; "travel": "from_feet" or --travel from_feet moves it along)"
                              : "as captured";
}

void print_summary(const OrderedJson& report) {
  const OrderedJson& detected = report["detected"];
  fmt::print("{}\n", text_of(report["file"]));
  print_table(
      {{"format", fmt::format("{}, {}, {}", text_of(report["format"]), counted(report["joints"].size(), "joint"),
                              counted(report["channels"].get<std::size_t>(), "channel"))},
       {"frames", fmt::format("{} at {:.6g} Hz, from 0 to {:.6g} s", report["frames"].get<std::size_t>(),
                              number_of(report["rate"]), number_of(report["duration"]))},
       {"units", units_text(detected)},
       {"up axis", text_of(detected["up"])},
       {"floor", fmt::format("at {}; the stage {}", LengthText(report).number(detected["floor"]),
                             detected["moves_to_floor"] ? "moves it to 0" : "leaves it there")},
       {"frame 0", detected["leading_t_pose"]
                       ? "a T-pose, so the take starts at frame " + detected["first_frame"].dump()
                       : "the start of the take"},
       {"positions",
        detected["position_channels"] == "add" ? "channels add to the offsets" : "channels replace the offsets"},
       {"travel", travel_text(detected)}});
  if (!report["warnings"].empty()) fmt::print("\nWarnings\n");
  for (const OrderedJson& warning : report["warnings"]) fmt::print("  {}\n", text_of(warning));
}

void print_model(const OrderedJson& report) {
  if (const std::vector<std::string> names = report.value("animations", OrderedJson::array()); names.size() > 1) {
    fmt::print("\nAnimations; this describes the first, and --animation picks another\n");
    for (const std::string& name : names) fmt::print("  {}\n", printable(name));
  }
  if (!report["curves"].empty()) fmt::print("\nCurves\n");
  for (const OrderedJson& curve : report["curves"]) fmt::print("  {}\n", text_of(curve));
  if (!report.contains("model")) return;
  const OrderedJson& model = report["model"];
  std::vector<std::vector<std::string>> rows = {
      {"mesh", "vertices", "triangles", "UVs", "bones", "most weights", "textures"}};
  for (const OrderedJson& mesh : model["meshes"]) {
    std::vector<std::string>& row = rows.emplace_back(1, text_of(mesh["name"]));
    for (const char* key : {"vertices", "triangles", "uvs", "bones", "most_weights"}) row.push_back(mesh[key].dump());
    row.push_back(mesh["textures"].empty() ? "-"
                                           : printable(list_of(mesh["textures"].get<std::vector<std::string>>())));
  }
  fmt::print("\nModel{}\n", model.contains("layout") ? ", in the " + text_of(model["layout"]) + " layout" : "");
  print_table(rows);
}

/// "pos XYZ rot ZXY"
std::string channels_text(const OrderedJson& channels) {
  std::string text;
  std::string kind;
  for (const OrderedJson& channel : channels) {
    const std::string name = channel;
    if (name.substr(1, 3) != kind) text += (text.empty() ? "" : " ") + (kind = name.substr(1, 3)) + ' ';
    text += name[0];
  }
  return text.empty() ? "-" : text;
}

void print_joints(const OrderedJson& report) {
  constexpr std::size_t kDeepestIndent = 40;
  std::map<std::string, std::string> bones;
  for (const auto& entry : report["humanoid"]["map"].items()) bones[entry.value()] = entry.key();
  const LengthText lengths(report);
  std::map<std::string, std::size_t> depths;
  std::vector<std::vector<std::string>> rows = {{"joint", "channels", "humanoid", "bone", "bounding box"}};
  for (const OrderedJson& joint : report["joints"]) {
    const std::size_t depth = depths[joint["name"]] = joint["parent"].is_null() ? 0 : depths[joint["parent"]] + 1;
    rows.push_back({std::string(std::min(depth, kDeepestIndent), ' ') + text_of(joint["name"]),
                    channels_text(joint["channels"]), bones.contains(joint["name"]) ? bones[joint["name"]] : "-",
                    lengths.vector(joint["bone"]),
                    lengths.vector(joint["box"]["low"]) + " to " + lengths.vector(joint["box"]["high"])});
  }
  fmt::print("\nJoints, in the file's units\n");
  print_table(rows);
  const std::vector<std::string> missing = report["humanoid"]["missing"];
  if (!missing.empty()) {
    fmt::print("\nIt is not a humanoid: it {}lacks {}.\n",
               report["humanoid"]["four_legged"] ? "stands on four legs, and " : "", list_of(missing));
  }
}

void print_ranges(const OrderedJson& ranges) {
  if (ranges["joints"].empty()) return fmt::print("\nNo joint has a rotation channel.\n");
  std::vector<std::vector<std::string>> rows = {{"joint", "unwrapped", "raw", "each channel, unwrapped (raw)"}};
  for (const OrderedJson& joint : ranges["joints"]) {
    std::string channels;
    for (const OrderedJson& channel : joint["channels"]) {
      channels += fmt::format("{}{} {:.1f} ({:.1f})", channels.empty() ? "" : ", ", text_of(channel["channel"])[0],
                              number_of(channel["unwrapped"]), number_of(channel["raw"]));
    }
    rows.push_back({text_of(joint["joint"]), fmt::format("{:.1f}", number_of(joint["unwrapped"])),
                    fmt::format("{:.1f}", number_of(joint["raw"])), channels});
  }
  fmt::print("\nRange of motion, in degrees\n");
  print_table(rows);
  fmt::print("\n");
  for (const char* measure : {"unwrapped", "raw"}) {
    const OrderedJson& joint = ranges["widest_joint"][measure];
    const OrderedJson& channel = ranges["widest_channel"][measure];
    fmt::print("Widest joint, {0}: {1}, {2:.1f}\nWidest channel, {0}: {3} {4}, {5:.1f}\n", measure,
               text_of(joint["joint"]), number_of(joint[measure]), text_of(channel["joint"]),
               text_of(channel["channel"]), number_of(channel[measure]));
  }
}

}  // namespace

void run_info(const InfoOptions& options) {
  ClipFile file = read_clip_file(options.clip, {options.ranges, options.settings.animation});
  const Survey survey = survey_clip(file, options.settings);
  OrderedJson report = report_on(options.clip, file, survey);
  if (options.ranges) report["ranges"] = report_ranges(file, survey);
  if (options.json) return fmt::print("{}\n", to_text(report, 2));
  print_summary(report);
  print_model(report);
  print_joints(report);
  if (options.ranges) print_ranges(report["ranges"]);
}

}  // namespace mocapd
