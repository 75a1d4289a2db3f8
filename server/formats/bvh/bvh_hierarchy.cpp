#include "formats/bvh/bvh_hierarchy.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "formats/limits.hpp"
#include "formats/text/frame_table.hpp"
#include "motion/channels.hpp"
#include "support/text.hpp"
#include "trim.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kMostChannels = 9;

class HierarchyReader {
 public:
  explicit HierarchyReader(Scanner& scanner) : scanner_(scanner) {}

  BvhHierarchy read() {
    scanner_.accept("HIERARCHY");
    scanner_.expect("ROOT");
    do {
      read_joint(kNoJoint, 1);
      scanner_.accept("HIERARCHY");
    } while (scanner_.accept("ROOT"));
    if (!scanner_.accept("MOTION")) scanner_.fail_expecting(R"("MOTION" or another "ROOT")");
    return std::move(result_);
  }

 private:
  /// The rest of the line, or as much of it as comes before the brace that opens the joint.
  std::string_view read_name() {
    const std::string_view line = scanner_.rest_of_line();
    if (scanner_.peek() == "{") return line;
    for (std::size_t brace = line.find('{'); brace != std::string_view::npos; brace = line.find('{', brace + 1)) {
      const std::string_view after = line.substr(brace + 1);
      const bool is_spaced = after.empty() || trim(after).data() != after.data();
      if (is_spaced || equal_ignoring_case(after.substr(0, 6), "OFFSET")) {
        scanner_.move_to(scanner_.offset_of(line) + brace);
        return trim(line.substr(0, brace));
      }
    }
    return line;
  }

  void read_joint(JointIndex parent, std::size_t depth) {
    const std::size_t start = scanner_.offset();
    if (depth > limits::kDepth) {
      scanner_.fail(start, fmt::format("joints are nested deeper than the limit of {}", limits::kDepth));
    }
    const JointIndex index = result_.skeleton.size();
    result_.skeleton.joints.push_back({.name = namer_.name(scanner_, read_name(), start), .parent = parent});
    const auto joint = [&]() -> Joint& { return result_.skeleton[index]; };  // Children move the joints in memory.

    scanner_.expect("{");
    bool has_offset = false;
    bool has_channels = false;
    while (!scanner_.accept("}")) {
      if (!has_offset && scanner_.accept("OFFSET")) {
        joint().offset = read_vector();
        has_offset = true;
      } else if (!has_channels && scanner_.accept("CHANNELS")) {
        read_channels(index);
        has_channels = true;
      } else if (scanner_.accept("JOINT")) {
        read_joint(index, depth + 1);
      } else if (scanner_.accept("End") || scanner_.accept("EndSite")) {
        const Vec3 tip = read_end_site();
        joint().end_site = joint().end_site.value_or(tip);
      } else {
        scanner_.fail_expecting(fmt::format(R"({}{}"JOINT", "End Site" or the "}}" that closes {})",
                                            has_offset ? "" : R"("OFFSET", )", has_channels ? "" : R"("CHANNELS", )",
                                            in_quotes(joint().name)));
      }
    }
    if (!has_offset) {
      scanner_.warn(start, fmt::format("{} has no OFFSET, so it is taken as zero", in_quotes(joint().name)));
    }
  }

  Vec3 read_end_site() {
    read_name();
    scanner_.expect("{");
    const Vec3 tip = scanner_.accept("OFFSET") ? read_vector() : Vec3(0);
    if (scanner_.accept("CHANNELS")) scanner_.count("the number of an end site's channels", 0);
    scanner_.expect("}");
    return tip;
  }

  Vec3 read_vector() {
    Vec3 vector(0);
    for (int axis = 0; axis < 3; ++axis) {
      scanner_.skip_space();
      const std::size_t start = scanner_.offset();
      const double value = scanner_.number("a number, for the three of an OFFSET");
      if (std::abs(value) > limits::kLargestValue) {
        scanner_.fail(start, fmt::format("expected a number up to {:g}, but found {:g}", limits::kLargestValue, value));
      }
      vector[axis] = static_cast<float>(value);
    }
    return vector;
  }

  std::optional<Channel> read_channel() {
    for (int axis = 0; axis < 3; ++axis) {
      if (scanner_.accept(name_of(position_channel(axis)))) return position_channel(axis);
      if (scanner_.accept(name_of(rotation_channel(axis)))) return rotation_channel(axis);
    }
    if (scanner_.accept("Xscale") || scanner_.accept("Yscale") || scanner_.accept("Zscale")) return std::nullopt;
    scanner_.fail_expecting("a channel, such as Xposition or Zrotation");
  }

  void read_channels(JointIndex index) {
    Joint& joint = result_.skeleton[index];
    int rotations = 0;
    for (std::size_t left = scanner_.count("the number of channels", kMostChannels); left > 0; --left) {
      scanner_.skip_space();
      const std::size_t start = scanner_.offset();
      const std::optional<Channel> channel = read_channel();
      result_.columns.push_back({index, channel});
      if (!channel) continue;
      if (is_rotation(*channel) ? ++rotations > 3 : joint.has(*channel)) {
        scanner_.fail(start, fmt::format("expected up to three rotations and each position once, but found another {}",
                                         name_of(*channel)));
      }
      if (!joint.has(*channel)) joint.channels.push_back(*channel);  // Z X Z is read as written, and kept as Z X Y.
    }
    gain_channels(joint, {});
  }

  Scanner& scanner_;
  JointNamer namer_;
  BvhHierarchy result_;
};

}  // namespace

BvhHierarchy read_bvh_hierarchy(Scanner& scanner) { return HierarchyReader(scanner).read(); }

}  // namespace mocapd
