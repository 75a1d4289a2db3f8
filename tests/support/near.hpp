#pragma once

#include <ostream>

#include "motion/pose.hpp"
#include "tests/support/catch.hpp"

namespace mocapd::testing {

/// Compares equal to a point within `tolerance`, and shows both when a check fails.
struct Near {
  Vec3 point;
  float tolerance = 1e-4F;

  friend bool operator==(const Vec3& actual, const Near& near) {
    return glm::distance(actual, near.point) <= near.tolerance;
  }
  friend std::ostream& operator<<(std::ostream& out, const Near& near) {
    return out << "(" << near.point.x << ", " << near.point.y << ", " << near.point.z << ")";
  }
};

inline Near near(double x, double y, double z) { return {Vec3(x, y, z)}; }

/// The larger of the two, or NaN if either is. std::max would pass over one, and so hide a broken pose.
template <class Number>
Number worse(Number a, Number b) {
  return std::isnan(b) || b > a ? b : a;
}

/// The furthest that any joint of one pose is from the same joint of the other.
inline float widest_gap(const Pose& a, const Pose& b) {
  float widest = 0;
  for (JointIndex joint = 0; joint < a.size(); ++joint) {
    widest = worse(widest, glm::distance(a.positions[joint], b.positions[joint]));
  }
  return widest;
}

}  // namespace mocapd::testing

template <>
struct Catch::StringMaker<mocapd::Vec3> {
  static std::string convert(const mocapd::Vec3& v) { return Catch::Detail::stringify(mocapd::testing::Near{v}); }
};
