#include "steering/gait/gait_survey.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

// Lengths are metres and speeds metres a second, for a leg of kStandardLeg.
constexpr double kSlowestWalk = 0.25;
constexpr double kFastestWalk = 2;  ///< Any faster is a run.
constexpr double kShortestWalk = 0.6;

constexpr double kLeastTurn = to_radians(40);
constexpr std::size_t kFramesOfAChange = 50;  ///< Within which a start, a stop or a turn is made.
constexpr double kTopOverFastest = 1.5;

double forward_speed(const GaitFrame& frame) {
  return glm::dot(frame.waypoint.velocity, {std::sin(frame.waypoint.yaw), std::cos(frame.waypoint.yaw)});
}

bool goes_forwards(const GaitFrame& frame, double size) {
  return frame.is_usable &&
         forward_speed(frame) > std::max(kSlowestWalk * size, 0.8 * glm::length(frame.waypoint.velocity));
}

/// Whether it gets somewhere, with each foot both planted and swung.
bool is_a_walk(std::span<const GaitFrame> frames, double size) {
  const auto steps = [&](std::size_t side) {
    const auto [least, most] =
        std::ranges::minmax(frames, {}, [&](const GaitFrame& frame) { return frame.feet[side].grip; });
    return least.feet[side].grip < 0.1F && most.feet[side].grip > 0.2F;
  };
  return !frames.empty() && steps(0) && steps(1) &&
         glm::distance(frames.front().waypoint.position, frames.back().waypoint.position) > kShortestWalk * size;
}

/// The speed in each frame of every stretch that walks or runs.
void add_speeds(const GaitClip& clip, double size, std::vector<double>& speeds) {
  const auto moves = [&](const GaitFrame& frame) { return goes_forwards(frame, size); };
  for (auto end = clip.frames().begin(); end != clip.frames().end();) {
    const auto first = std::find_if(end, clip.frames().end(), moves);
    end = std::find_if_not(first, clip.frames().end(), moves);
    if (is_a_walk({first, end}, size)) std::transform(first, end, std::back_inserter(speeds), forward_speed);
  }
}

void note_changes(const GaitClip& clip, double size, GaitSurvey& survey) {
  const std::vector<GaitFrame>& frames = clip.frames();
  const auto is_slow = [&](const GaitFrame& frame) { return glm::length(frame.waypoint.velocity) < 0.2 * size; };
  const auto walks = [&](const GaitFrame& frame) { return forward_speed(frame) > 0.6 * survey.pace; };
  for (std::size_t index = 0; index < frames.size(); ++index) {
    const GaitFrame& from = frames[index];
    const GaitFrame& middle = frames[std::min(index + kFramesOfAChange / 2, frames.size() - 1)];
    const GaitFrame& to = frames[std::min(index + kFramesOfAChange, frames.size() - 1)];
    if (!from.is_usable || !middle.is_usable || !to.is_usable) continue;
    const double turn = to.waypoint.yaw - from.waypoint.yaw;
    const bool keeps_going = !is_slow(from) && !is_slow(middle) && !is_slow(to);
    survey.has_start |= is_slow(from) && walks(to);
    survey.has_stop |= walks(from) && is_slow(to);
    survey.has_left_turn |= keeps_going && turn > kLeastTurn;
    survey.has_right_turn |= keeps_going && turn < -kLeastTurn;
    survey.has_turn_on_the_spot |=
        std::abs(turn) > kLeastTurn && glm::distance(from.waypoint.position, to.waypoint.position) < 0.4 * size;
  }
}

/// Both feet slide while the body stays, as in a cycle that was made for a game.
bool is_in_place(const GaitClip& clip, double size) {
  const std::vector<GaitFrame>& frames = clip.frames();
  const auto sliding = std::ranges::count_if(frames, [&](const GaitFrame& frame) {
    return frame.is_usable && frame.feet[0].grip + frame.feet[1].grip < 0.2F &&
           glm::length(frame.waypoint.velocity) < kSlowestWalk * size;
  });
  return 2 * static_cast<std::size_t>(sliding) > frames.size();
}

[[noreturn]] void refuse_gait(std::span<const GaitClip> clips, double size) {
  const auto in_place = std::ranges::find_if(clips, [&](const GaitClip& clip) { return is_in_place(clip, size); });
  const std::string reason =
      in_place != clips.end()
          ? fmt::format(R"({} seems to walk in place, so give it "travel": "from_feet" in library.clips)",
                        printable(in_place->cut().take->file_name))
          : fmt::format("{} {:.2g} m forwards on its feet with a step of each",
                        clips.size() == 1 ? printable(clips[0].cut().take->file_name) + " never goes" : "no clip goes",
                        kShortestWalk * size);
  throw InputError(Fault::InvalidValue, "it has no locomotion: " + reason);
}

}  // namespace

std::vector<std::string> GaitSurvey::lacks() const {
  std::vector<std::string> all;
  const auto note = [&](bool has, const char* what, const char* instead) {
    if (!has) all.push_back(fmt::format("It has no {}, so {}.", what, instead));
  };
  const auto for_turn = [&](bool has_other) {
    return is_mirrored && has_other ? "the other turns are mirrored" : "its walks are bent";
  };
  note(has_stand, "standing", "a still pose is made from its walk");
  note(has_start, "starts", "its first strides are shortened");
  note(has_stop, "stops", "its last strides are shortened");
  note(has_left_turn, "left turns", for_turn(has_right_turn));
  note(has_right_turn, "right turns", for_turn(has_left_turn));
  note(has_turn_on_the_spot, "turns on the spot", "it marks time as it turns");
  return all;
}

GaitSurvey survey_gait(const Rig& rig, std::span<const GaitClip> clips, bool is_mirrored) {
  const double size = rig.size();
  GaitSurvey survey{.clips = clips.size(), .is_mirrored = is_mirrored};
  std::vector<double> speeds;
  for (const GaitClip& clip : clips) {
    survey.length += clip.cut().duration();
    add_speeds(clip, size, speeds);
  }
  if (speeds.empty()) refuse_gait(clips, size);

  // It is a little above the middle, since starts and stops are slower than the walk between them.
  std::ranges::sort(speeds);
  const auto walking = static_cast<std::size_t>(std::ranges::lower_bound(speeds, kFastestWalk * size) - speeds.begin());
  survey.pace = speeds[(20 * walking > speeds.size() ? walking : speeds.size()) * 11 / 20];
  survey.top_pace = kTopOverFastest * speeds[speeds.size() * 49 / 50];
  for (const GaitClip& clip : clips) note_changes(clip, size, survey);
  return survey;
}

}  // namespace mocapd
