#include "steering/walk/added_steps.hpp"

#include <algorithm>
#include <limits>

namespace mocapd {
namespace {

constexpr Seconds kAddedStep = 0.45_s;
constexpr Seconds kEarliestStep = 0.9_s;  ///< Before the foot would be too far out.
/// Each takes another solution for the whole walk.
constexpr std::size_t kMostAddedSteps = 40;

// Lengths are metres, for a leg of kStandardLeg.
constexpr float kStepHeight = 0.045F;
constexpr float kFurthestMoving = 0.26F;
constexpr float kFurthestSettled = 0.12F;
constexpr double kMostTwistMoving = to_radians(65);
constexpr double kMostTwistSettled = to_radians(30);

using Feet = std::array<std::vector<FootFrame>, 2>;

class StepAdder {
 public:
  StepAdder(const Rig& rig, Seconds step, std::size_t settled, Feet feet)
      : rig_(rig),
        step_(step),
        length_(static_cast<std::size_t>(std::lround(kAddedStep / step))),
        settled_(settled),
        loose_(std::move(feet)) {
    for (std::size_t side = 0; side < 2; ++side) plant(side);
  }

  /// False if none is needed.
  bool add_step() {
    const std::array strays = {first_stray(0), first_stray(1)};
    const std::size_t side = strays[1] < strays[0] ? 1 : 0;
    if (strays[side] == loose_[side].size()) return false;
    const std::size_t start = best_start(side, strays[side]);
    checked_[side] = std::max(start + length_, strays[side] + 1);
    // With the other foot in the air it would be a hop, which is worse than a long stride.
    if (strays[side] != settled_ && mean_grip(1 - side, start) < 0.7) return true;
    for (std::size_t frame = start; frame < std::min(start + length_, loose_[side].size()); ++frame) {
      const auto arc =
          static_cast<float>(std::sin(kPi * static_cast<double>(frame - start) / static_cast<double>(length_)));
      FootFrame& foot = loose_[side][frame];
      foot.ankle.position.y += kStepHeight * rig_.size() * arc * arc;
      foot.state.grip *= 1 - glm::smoothstep(0.1F, 0.5F, arc);
    }
    plant(side);
    return true;
  }

  Feet& planted() { return planted_; }

 private:
  void plant(std::size_t side) {
    planted_[side] = loose_[side];
    plant_foot(rig_.humanoid->legs[side], step_, planted_[side]);
  }

  /// The first frame in which the foot is planted too far from where the body has it, or else the number of frames.
  std::size_t first_stray(std::size_t side) const {
    std::size_t frame = std::min(checked_[side], loose_[side].size());
    for (; frame < loose_[side].size() && frame <= settled_; ++frame) {
      const Transform& loose = loose_[side][frame].ankle;
      const Transform& planted = planted_[side][frame].ankle;
      const bool is_settled = frame == settled_;
      const bool is_out =
          glm::distance(loose.position, planted.position) >
              (is_settled ? kFurthestSettled : kFurthestMoving) * rig_.size() ||
          std::abs(yaw_between(loose.rotation, planted.rotation)) > (is_settled ? kMostTwistSettled : kMostTwistMoving);
      // One that is about to leave the ground needs no help.
      const FootFrame& soon = loose_[side][std::min(frame + length_ * 2 / 3, loose_[side].size() - 1)];
      if (is_out && std::min(loose_[side][frame].state.grip, soon.state.grip) > 0.5F) return frame;
    }
    return loose_[side].size();
  }

  /// Through a step that starts in this frame.
  double mean_grip(std::size_t side, std::size_t start) const {
    double sum = 0;
    for (std::size_t frame = start; frame < start + length_; ++frame) {
      sum += loose_[side][std::min(frame, loose_[side].size() - 1)].state.grip;
    }
    return sum / static_cast<double>(length_);
  }

  /// As near to `needed` as it can be, while both feet would otherwise stand.
  std::size_t best_start(std::size_t side, std::size_t needed) const {
    const auto earliest = static_cast<std::size_t>(kEarliestStep / step_) + length_ / 2;
    const std::size_t first =
        std::max(needed - std::min(needed, earliest), checked_[side] - std::min(checked_[side], length_ / 4));
    const std::size_t last = std::max(std::min(needed + length_ / 2, settled_ - std::min(settled_, length_)), first);
    std::size_t best = first;
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t start = first; start <= last; ++start) {
      const double away =
          std::abs(0.5 + (static_cast<double>(start) - static_cast<double>(needed)) / static_cast<double>(length_));
      const double cost = 0.15 * away - mean_grip(1 - side, start) - 0.3 * mean_grip(side, start);
      if (cost < least) std::tie(best, least) = std::pair(start, cost);
    }
    return best;
  }

  const Rig& rig_;
  Seconds step_;
  std::size_t length_;  ///< Of an added step, in frames.
  std::size_t settled_;
  Feet loose_;
  Feet planted_;
  std::array<std::size_t, 2> checked_{};  ///< Nothing more can be done for each foot before this frame.
};

}  // namespace

void plant_feet(const Rig& rig, Seconds step, std::size_t settled, Feet& feet) {
  StepAdder adder(rig, step, settled, std::move(feet));
  for (std::size_t added = 0; added < kMostAddedSteps && adder.add_step();) ++added;
  feet = std::move(adder.planted());
}

}  // namespace mocapd
