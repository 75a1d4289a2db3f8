#pragma once

#include <vector>

#include "timeline/transition/foot_plan.hpp"
#include "timeline/transition/limb_plan.hpp"

namespace mocapd {

/// All that a transition plans for a humanoid's limbs. Each array has the left one, and then the right.
struct LimbPlans {
  Knots::Array<float> dip{};  ///< How far the pelvis comes down so that the legs reach.
  std::array<FootPlan, 2> feet;
  std::array<LimbPlan, 2> legs;
  std::array<LimbPlan, 2> arms;
};

/// The value of each of those curves at one moment. Its floats come in fours, which vector code reads together.
struct LimbControls {
  struct OfLimb {
    Vec3 shift;
    float bend;
    Vec3 pole;
    float pole_share;
  };

  struct OfFoot {
    Vec3 shift;
    float freedom;
    Vec3 turn;
    float grip;
  };

  std::array<OfLimb, 2> arms;
  std::array<OfLimb, 2> legs;
  std::array<OfFoot, 2> feet;
  std::array<float, 2> lifts;
  float dip;
  float unused;
};

/// The plans as they are played. They are kept knot by knot, so that one moment is read from one stretch of memory.
class LimbCurves {
 public:
  LimbCurves(const Knots& knots, const LimbPlans& plans);

  // Both are real-time safe.
  void sample(SeamTime time, LimbControls& controls) const;
  void prefetch(SeamTime time, Prefetcher& prefetcher) const;

 private:
  using Row = std::array<float, sizeof(LimbControls) / sizeof(float)>;

  /// Of a knot, on one side of the seam.
  const Row& row(std::size_t knot, bool after) const;

  Knots knots_;
  std::vector<Row> rows_;  ///< Those before the seam and then those after it. Each set runs one knot past the seam.
};

}  // namespace mocapd
