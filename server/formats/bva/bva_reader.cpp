#include "formats/bva/bva_reader.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "formats/repair/hierarchy_recovery.hpp"
#include "formats/text/frame_table.hpp"
#include "motion/euler.hpp"
#include "motion/units.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kWidth = 9;
constexpr std::size_t kLongestLabel = 32;
constexpr std::array<std::string_view, kWidth> kColumns = {"XTRAN", "YTRAN",  "ZTRAN",  "XROT",  "YROT",
                                                           "ZROT",  "XSCALE", "YSCALE", "ZSCALE"};

/// What the two lines of labels above a segment's rows say.
struct Labels {
  std::array<std::size_t, kWidth> column_of{};  ///< For each of kColumns.
  std::string length = "UNITS";
  std::string scale = "UNITS";
  bool has_units = false;
  bool radians = false;

  /// How long a scale value of 1 is in the unit of the positions, if scale is a length at all.
  std::optional<float> length_of_scale() const {
    if (metres_in(scale) && metres_in(length)) return *metres_in(scale) / *metres_in(length);
    if (has_units && equal_ignoring_case(scale, length)) return 1;
    return std::nullopt;
  }
};

bool is_unit_label(std::string_view word) {
  return word == "%" || (!word.empty() && word.size() <= kLongestLabel && std::ranges::all_of(word, is_letter));
}

Labels read_labels(Scanner& scanner) {
  Labels labels;
  labels.column_of.fill(kWidth);
  for (std::size_t column = 0; column < kWidth; ++column) {
    const std::string_view word = scanner.peek();
    const auto known = static_cast<std::size_t>(
        std::ranges::find_if(kColumns, [&](std::string_view name) { return equal_ignoring_case(name, word); }) -
        kColumns.begin());
    if (known == kWidth || labels.column_of[known] != kWidth) {
      scanner.fail_expecting(fmt::format("a column's name, such as {}", kColumns[column]));
    }
    labels.column_of[known] = column;
    scanner.word();
  }
  if (parse_number(scanner.peek())) return labels;

  std::array<std::string, kWidth> units;
  for (std::string& unit : units) {
    if (!is_unit_label(scanner.peek())) scanner.fail_expecting("a column's unit, such as INCHES or DEGREES");
    unit = scanner.word();
  }
  labels.has_units = true;
  labels.length = units[labels.column_of[0]];
  labels.radians = to_lower(units[labels.column_of[3]]).starts_with("rad");
  labels.scale = units[labels.column_of[6]];
  return labels;
}

class BvaReader {
 public:
  BvaReader(const Source& source, ReadOptions options) : scanner_(source), options_(std::move(options)) {}

  ClipFile read() {
    do {
      read_segment();
    } while (scanner_.skip_space());
    trim_to_shortest();

    RecoveredClip recovered = recover_hierarchy(loose_);
    ClipFile file{
        .clip = std::move(recovered.clip), .format = "bva", .metres_per_unit = metres_in(first_labels_.length)};
    if (recovered.unattached > 0) {
      scanner_.warn(
          0, fmt::format("{} of the {} segments are fixed to no other, so they hang from {} by position channels",
                         recovered.unattached, loose_.segments.size(), in_quotes(file.clip.skeleton[0].name)));
    }
    add_end_sites(file);
    for (ChannelAngles& angles : angles_) angles.joint = *file.clip.skeleton.find(loose_.segments[angles.joint].name);
    file.angles = std::move(angles_);
    file.warnings = scanner_.take_warnings();
    file.is_cut_short = scanner_.is_cut_short();
    return file;
  }

 private:
  void read_segment() {
    scanner_.skip_space();
    const std::size_t start = starts_.emplace_back(scanner_.offset());
    if (!scanner_.accept_label("Segment")) scanner_.fail_expecting(R"("Segment:")");
    LooseSegments::Segment segment{.name = namer_.name(scanner_, scanner_.rest_of_line(), start)};
    const FrameHeader header = read_frame_header(scanner_, starts_.size());
    const Labels labels = read_labels(scanner_);
    if (loose_.segments.empty()) {
      first_labels_ = labels;
      loose_.rate = header.rate;
      loose_.scale_label = labels.scale;
    } else if (std::abs(header.rate / loose_.rate - 1) > 1e-4) {
      scanner_.fail(header.offset, fmt::format("expected the first segment's {:g} frames a second, but found {:g}",
                                               loose_.rate, header.rate));
    } else if (metres_in(labels.length) != metres_in(first_labels_.length)) {
      scanner_.fail(start, fmt::format("expected the first segment's unit, {}, but found {}",
                                       in_quotes(first_labels_.length), in_quotes(labels.length)));
    }

    std::vector<bool> is_angle(kWidth);
    for (std::size_t axis = 0; axis < 3; ++axis) is_angle[labels.column_of[3 + axis]] = !labels.radians;
    std::vector<float> rows = read_rows(scanner_, header, is_angle, starts_.size(), "Segment");
    if (rows.empty()) scanner_.fail_expecting("a row of 9 numbers");
    decode(rows, labels, segment);
    loose_.segments.push_back(std::move(segment));
  }

  void decode(std::vector<float>& rows, const Labels& labels, LooseSegments::Segment& segment) {
    for (std::size_t row = 0; row < rows.size(); row += kWidth) {
      const auto cell = [&](std::size_t column) -> float& { return rows[row + labels.column_of[column]]; };
      for (std::size_t column = 3; labels.radians && column < 6; ++column) {
        cell(column) *= static_cast<float>(to_degrees(1));
      }
      segment.world.push_back(
          {{cell(0), cell(1), cell(2)}, from_euler(glm::dvec3(cell(5), cell(3), cell(4)) * to_radians(1), kZxy)});
      segment.scales.emplace_back(cell(6), cell(7), cell(8));
    }
    for (int axis = 0; options_.ranges && axis < 3; ++axis) {
      angles_.emplace_back(loose_.segments.size(), rotation_channel(axis), rows, kWidth,
                           labels.column_of[3 + static_cast<std::size_t>(axis)]);
    }
  }

  /// Only the last segment may be short, as it is in a file that was cut off.
  void trim_to_shortest() {
    const std::size_t frames = loose_.segments[0].world.size();
    for (std::size_t index = 1; index < loose_.segments.size(); ++index) {
      const LooseSegments::Segment& segment = loose_.segments[index];
      if (segment.world.size() == frames) continue;
      const std::string counts = fmt::format("{} has {} whole rows and {} has {}", in_quotes(segment.name),
                                             segment.world.size(), in_quotes(loose_.segments[0].name), frames);
      if (index + 1 < loose_.segments.size() || segment.world.size() > frames) {
        scanner_.fail(starts_[index], "expected every segment to have the same frames, but " + counts);
      }
      scanner_.warn(starts_[index], counts + ", so the clip ends where the shorter does");
    }
    for (LooseSegments::Segment& segment : loose_.segments) {
      segment.world.resize(loose_.segments.back().world.size());
      segment.scales.resize(segment.world.size());
    }
  }

  /// Where scale is a length, it is that of the bone, so it says how far the last bone of each chain carries on.
  void add_end_sites(ClipFile& file) const {
    Skeleton& skeleton = file.clip.skeleton;
    const std::optional<float> length_of_scale = first_labels_.length_of_scale();
    if (!length_of_scale) return;
    const std::vector<std::vector<JointIndex>> children = skeleton.children();
    for (JointIndex joint = 1; joint < skeleton.size(); ++joint) {
      if (children[joint].empty()) {
        skeleton[joint].end_site = direction_of(skeleton[joint].offset) * file.clip.scales[joint].x * *length_of_scale;
      }
    }
  }

  Scanner scanner_;
  ReadOptions options_;
  JointNamer namer_;
  LooseSegments loose_;
  Labels first_labels_;
  std::vector<std::size_t> starts_;
  std::vector<ChannelAngles> angles_;
};

}  // namespace

ClipFile read_bva(const Source& source, const ReadOptions& options) { return BvaReader(source, options).read(); }

}  // namespace mocapd
