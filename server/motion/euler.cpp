#include "motion/euler.hpp"

#include <algorithm>

namespace mocapd {
namespace {

/// std::atan2 to within 1e-9, at a quarter of its cost, which is most of a frame's. It is exact on the axes and
/// diagonals.
double angle_of(double y, double x) {
  constexpr double kTanOfEighth = 0.41421356237309503;
  const double low = std::min(std::abs(x), std::abs(y));
  const double high = std::max({std::abs(x), std::abs(y), 1e-300});
  const double from_diagonal = low > kTanOfEighth * high ? 1 : 0;
  const double t = (low - from_diagonal * high) / (high + from_diagonal * low);
  const double s = t * t;
  const double s2 = s * s;
  const double s4 = s2 * s2;
  const double series =
      (1 - s * (1.0 / 3)) + s2 * (1.0 / 5 - s * (1.0 / 7)) +
      s4 * ((1.0 / 9 - s * (1.0 / 11)) + s2 * (1.0 / 13 - s * (1.0 / 15)) + s4 * (1.0 / 17 - s * (1.0 / 19)));
  double angle = t * series + from_diagonal * (kPi / 4);
  if (std::abs(y) > std::abs(x)) angle = kPi / 2 - angle;
  return std::copysign(x < 0 ? kPi - angle : angle, y);
}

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
  double sum = angle_of(i + k, w + j);
  double difference = angle_of(i - k, w - j);
  // Each is known up to a half turn, which must be settled before the other is set to suit it.
  if (minus < kGimbalLock) {
    sum += kPi * std::round(((hint[0] + sign * hint[2]) / 2 - sum) / kPi);
    difference = (hint[0] - sign * hint[2]) / 2;
  } else if (plus < kGimbalLock) {
    difference += kPi * std::round(((hint[0] - sign * hint[2]) / 2 - difference) / kPi);
    sum = (hint[0] + sign * hint[2]) / 2;
  }
  return {sum + difference, 2 * angle_of(plus, minus) - kPi / 2, sign * (sum - difference)};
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
  const auto wrapped = [](double angle) {
    return std::abs(angle) < kPi ? angle : angle - 2 * kPi * std::round(angle / (2 * kPi));
  };
  const glm::dvec3 angles = solve(rotation, order, glm::dvec3(0));
  return {wrapped(angles[0]), angles[1], wrapped(angles[2])};
}

glm::dvec3 to_euler_near(const Quat& rotation, const RotationOrder& order, const glm::dvec3& previous) {
  const glm::dvec3 angles = solve(rotation, order, previous);
  const glm::dvec3 direct = shifted_near(angles, previous);
  const glm::dvec3 flipped = shifted_near({angles[0] + kPi, kPi - angles[1], angles[2] + kPi}, previous);
  return glm::distance(direct, previous) <= glm::distance(flipped, previous) ? direct : flipped;
}

}  // namespace mocapd
