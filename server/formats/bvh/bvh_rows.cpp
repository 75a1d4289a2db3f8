#include "formats/bvh/bvh_rows.hpp"

#include <algorithm>
#include <atomic>

#include "motion/kernels.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "trim.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kFramesATask = 4096;
constexpr std::size_t kTextATask = std::size_t{1} << 20U;  ///< Bytes.

/// Turns rows of channel values into tracks. Each thread needs its own.
class RowDecoder {
 public:
  RowDecoder(const BvhHierarchy& hierarchy, Tracks& tracks)
      : rotations_(tracks.rotations()),
        positions_(tracks.positions()),
        turning_(rotations_.moving().size()),
        degrees_(3 * turning_ + kernels::kRowPadding),
        axes_(9 * turning_ + kernels::kRowPadding) {
    for (int axis = 0; axis < 3; ++axis) {
      for (const JointIndex joint : positions_.moving()) offsets_.push_back(hierarchy.skeleton[joint].offset[axis]);
    }
    std::vector<std::size_t> rotations_seen(turning_);
    for (std::size_t column = 0; column < hierarchy.columns.size(); ++column) {
      const auto& [joint, channel] = hierarchy.columns[column];
      if (!channel) continue;
      const auto axis = static_cast<std::size_t>(axis_of(*channel));
      if (is_rotation(*channel)) {
        const std::size_t track = rotations_.track_of(joint);
        const std::size_t n = rotations_seen[track]++;
        angles_.push_back({column, n * turning_ + track});
        axes_[(3 * n + axis) * turning_ + track] = 1;
      } else {
        lengths_.push_back({column, axis * positions_.moving().size() + positions_.track_of(joint)});
      }
    }
  }

  void decode(std::span<const float> row, std::size_t frame) {
    for (const Route& angle : angles_) degrees_[angle.slot] = row[angle.column];
    kernels::compose_rotations(degrees_.data(), axes_.data(), turning_, rotations_.rows(frame));

    float* positions = positions_.rows(frame);
    std::ranges::copy(offsets_, positions);
    for (const Route& length : lengths_) positions[length.slot] = row[length.column];
  }

 private:
  struct Route {
    std::size_t column = 0;
    std::size_t slot = 0;
  };

  TrackTable<Quat>& rotations_;
  TrackTable<Vec3>& positions_;
  std::size_t turning_;  ///< How many joints have a rotation channel.
  std::vector<float> degrees_;
  std::vector<float> axes_;
  std::vector<float> offsets_;  ///< As a frame's rows of positions.
  std::vector<Route> angles_;
  std::vector<Route> lengths_;
};

/// Whole lines of the text, for one task.
struct Stretch {
  std::string_view text;
  std::size_t rows = 0;  ///< Its lines that are not blank.
  std::size_t first_frame = 0;
};

/// Takes the text up to the first line end that is at least `least` bytes in.
std::string_view take_lines(std::string_view& text, std::size_t least) {
  const std::string_view lines = text.substr(0, text.find('\n', least));
  text.remove_prefix(std::min(lines.size() + 1, text.size()));
  return lines;
}

std::vector<Stretch> split_into_stretches(std::string_view text) {
  std::vector<Stretch> stretches;
  while (!text.empty()) stretches.push_back({take_lines(text, kTextATask)});
  parallel_for(stretches.size(), [&](std::size_t index) {
    for (std::string_view rest = stretches[index].text; !rest.empty();) {
      stretches[index].rows += trim(take_lines(rest, 0)).empty() ? 0 : 1;
    }
  });
  for (std::size_t index = 1; index < stretches.size(); ++index) {
    stretches[index].first_frame = stretches[index - 1].first_frame + stretches[index - 1].rows;
  }
  return stretches;
}

/// False if any line is not one whole row of numbers.
bool decode_stretch(const Stretch& stretch, const BvhHierarchy& hierarchy, Tracks& tracks) {
  const Source source{"", stretch.text};
  Scanner scanner(source);
  RowDecoder decoder(hierarchy, tracks);
  std::vector<float> row;
  try {
    for (std::size_t n = 0; n < stretch.rows; ++n) {
      row.clear();
      scanner.skip_space();
      scanner.append_line_of_numbers(row, hierarchy.columns.size());
      if (row.size() != hierarchy.columns.size() || scanner.first_nan()) return false;
      decoder.decode(row, stretch.first_frame + n);
    }
  } catch (const InputError&) {
    return false;
  }
  return !scanner.skip_space();
}

}  // namespace

Tracks decode_rows(const BvhHierarchy& hierarchy, std::span<const float> rows) {
  const std::size_t width = hierarchy.columns.size();
  Tracks tracks = Tracks::with_open_rows(hierarchy.skeleton, rows.size() / width);
  parallel_for((tracks.frames() + kFramesATask - 1) / kFramesATask, [&](std::size_t task) {
    RowDecoder decoder(hierarchy, tracks);
    for (std::size_t frame = task * kFramesATask; frame < std::min(tracks.frames(), (task + 1) * kFramesATask);
         ++frame) {
      decoder.decode(rows.subspan(frame * width, width), frame);
    }
  });
  return tracks;
}

std::optional<Tracks> read_tidy_rows(const Source& source, std::size_t offset, const BvhHierarchy& hierarchy,
                                     std::size_t frames) {
  const std::string_view text = source.text.substr(offset);
  const bool has_scales =
      std::ranges::any_of(hierarchy.columns, [](const BvhColumn& column) { return !column.channel; });
  const std::size_t values = frames * hierarchy.columns.size();
  if (has_scales || values == 0 || values > text.size() / 2) return std::nullopt;  // A number takes two bytes or more.
  const std::vector<Stretch> stretches = split_into_stretches(text);
  if (stretches.back().first_frame + stretches.back().rows != frames) return std::nullopt;

  Tracks tracks = Tracks::with_open_rows(hierarchy.skeleton, frames);
  std::atomic<bool> is_tidy = true;
  parallel_for(stretches.size(), [&](std::size_t index) {
    if (is_tidy && !decode_stretch(stretches[index], hierarchy, tracks)) is_tidy = false;
  });
  return is_tidy ? std::optional(std::move(tracks)) : std::nullopt;
}

}  // namespace mocapd
