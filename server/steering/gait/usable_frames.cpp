#include "steering/gait/usable_frames.hpp"

#include <algorithm>

namespace mocapd {
namespace {

// Lengths are metres and speeds metres a second, for a leg of kStandardLeg.
constexpr double kStandingEffort = 0.08;
constexpr double kMovingEffort = 0.3;
constexpr float kLowestHips = 0.5F;  ///< Unless the take moves about lower than that.

/// Heights, for a leg of kStandardLeg.
struct Posture {
  float hips = 0;  ///< Above the lower foot. The rest are above the pelvis.
  float shoulders = 0;
  float higher_wrist = 0;
};

float lower_level(const Rig& rig, const CapturedFrame& frame) {
  return std::min(level_of(rig.humanoid->legs[0], frame.ankles[0]), level_of(rig.humanoid->legs[1], frame.ankles[1]));
}

Posture posture_of(const Rig& rig, const CapturedFrame& frame) {
  return {(frame.pelvis.y - lower_level(rig, frame)) / rig.size(), (frame.shoulders.y - frame.pelvis.y) / rig.size(),
          (std::max(frame.wrists[0].y, frame.wrists[1].y) - frame.pelvis.y) / rig.size()};
}

/// The median of the frames that move, or of all in a take that hardly does.
Posture usual_posture(const Rig& rig, std::span<const CapturedFrame> captured, std::span<const GaitFrame> frames) {
  constexpr std::size_t kFewestMoving = 15;
  std::vector<Posture> all;
  for (std::size_t index = 0; index < frames.size(); ++index) {
    if (effort_of(frames[index].waypoint, rig.size()) > kMovingEffort) all.push_back(posture_of(rig, captured[index]));
  }
  const bool moves = all.size() >= kFewestMoving;
  for (const CapturedFrame& frame : moves ? captured.first(0) : captured) all.push_back(posture_of(rig, frame));

  const auto median = [&](float Posture::*part) {
    const auto middle = all.begin() + std::ssize(all) / 2;
    std::ranges::nth_element(all, middle, {}, part);
    return (*middle).*part;
  };
  const float hips = median(&Posture::hips);
  return {moves ? hips : std::max(hips, kLowestHips / 0.75F), median(&Posture::shoulders),
          median(&Posture::higher_wrist)};
}

/// A runner's feet are in the air together too, but they are then far apart or passing each other.
bool is_hopping(const CapturedFrame& before, const CapturedFrame& after, float seconds, float size) {
  const auto velocity = [&](std::size_t side) {
    return (after.ankles[side].position - before.ankles[side].position) / seconds;
  };
  const float slower = std::min(glm::length(velocity(0)), glm::length(velocity(1)));
  return slower > 0.8F * size && glm::distance(velocity(0), velocity(1)) < slower / 2 &&
         glm::distance(after.ankles[0].position, after.ankles[1].position) < 0.35F * size;
}

/// A figure that goes along may lean into that, and swing its arms as it likes.
bool is_in_posture(const Posture& posture, const Posture& usual, double effort) {
  if (posture.hips < std::max(0.75F * usual.hips, kLowestHips / 2)) return false;
  if (effort > kMovingEffort) return posture.shoulders > usual.shoulders - 0.15F;
  return posture.shoulders > usual.shoulders - 0.07F && posture.higher_wrist < usual.higher_wrist + 0.22F;
}

/// Getting ready for something else is no more locomotion than that is, and nor is getting over it.
void leave_out_around(std::span<const std::size_t> others, std::span<GaitFrame> frames) {
  constexpr std::size_t kBefore = 18;
  constexpr std::size_t kAfter = 12;
  for (const std::size_t other : others) {
    for (std::size_t index = other - std::min(other, kBefore); index < std::min(other + kAfter, frames.size());
         ++index) {
      frames[index].is_usable = frames[index].stands = false;
    }
  }
}

}  // namespace

void find_usable_frames(const Rig& rig, const Take& take, std::span<const CapturedFrame> captured, Seconds step,
                        std::span<GaitFrame> frames) {
  const Posture usual = usual_posture(rig, captured, frames);
  std::vector<std::size_t> others;
  for (std::size_t index = 0; index < frames.size(); ++index) {
    GaitFrame& frame = frames[index];
    const double effort = effort_of(frame.waypoint, rig.size());
    frame.is_usable = true;
    frame.stands = effort < kStandingEffort && std::min(frame.feet[0].grip, frame.feet[1].grip) > 0.9F;

    const std::size_t before = std::min(index, frames.size() - 2);
    const float leap = (lower_level(rig, captured[index]) - std::ranges::min(take.toe_heights)) / rig.size();
    const bool leaps = leap > 0.12 + 0.08 * effort ||
                       is_hopping(captured[before], captured[before + 1], static_cast<float>(step.count()), rig.size());
    if (leaps || !is_in_posture(posture_of(rig, captured[index]), usual, effort)) others.push_back(index);
  }
  leave_out_around(others, frames);
}

}  // namespace mocapd
