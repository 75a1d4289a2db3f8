#include "motion/euler.hpp"

namespace mocapd {
namespace {

/// Closer than this to gimbal lock, how the outer angles share their turn is rounding noise.
constexpr double kLocked = 2e-5;

/// Works on the half sum and half difference of the outer angles, which stay exact at gimbal lock.
/// There, the one that is free takes its value from `hint`.
glm::dvec3 solve(const Quat& rotation, const RotationOrder& order, const glm::dvec3& hint) {
  const double sign = (order[0] + 1) % 3 == order[1] ? 1 : -1;
  const glm::dvec3 axes(vector_part(rotation));
  const double w = rotation.w;
  const double i = axes[order[0]];
  const double j = axes[order[1]];
  const double k = sign * axes[order[2]];

  const double plus = glm::length(glm::dvec2(w + j, i + k));
  const double minus = glm::length(glm::dvec2(w - j, i - k));
  double sum = std::atan2(i + k, w + j);
  double difference = std::atan2(i - k, w - j);
  // Each is known up to a half turn, which must be settled before the other is set to suit it.
  if (minus < kLocked) {
    sum += kPi * std::round(((hint[0] + sign * hint[2]) / 2 - sum) / kPi);
    difference = (hint[0] - sign * hint[2]) / 2;
  } else if (plus < kLocked) {
    difference += kPi * std::round(((hint[0] - sign * hint[2]) / 2 - difference) / kPi);
    sum = (hint[0] + sign * hint[2]) / 2;
  }
  return {sum + difference, 2 * std::atan2(plus, minus) - kPi / 2, sign * (sum - difference)};
}

glm::dvec3 shifted_near(const glm::dvec3& angles, const glm::dvec3& target) {
  return angles + 2 * kPi * glm::round((target - angles) / (2 * kPi));
}

}  // namespace

Quat from_euler(const glm::dvec3& angles, const RotationOrder& order) {
  glm::dquat product(1, 0, 0, 0);
  for (int n = 0; n < 3; ++n) {
    glm::dvec3 axis(0);
    axis[order[static_cast<std::size_t>(n)]] = 1;
    product *= glm::angleAxis(angles[n], axis);
  }
  return {product};
}

glm::dvec3 to_euler(const Quat& rotation, const RotationOrder& order) {
  return shifted_near(solve(rotation, order, glm::dvec3(0)), glm::dvec3(0));
}

glm::dvec3 to_euler_near(const Quat& rotation, const RotationOrder& order, const glm::dvec3& previous) {
  const glm::dvec3 angles = solve(rotation, order, previous);
  const glm::dvec3 direct = shifted_near(angles, previous);
  const glm::dvec3 flipped = shifted_near({angles[0] + kPi, kPi - angles[1], angles[2] + kPi}, previous);
  return glm::distance(direct, previous) <= glm::distance(flipped, previous) ? direct : flipped;
}

}  // namespace mocapd
