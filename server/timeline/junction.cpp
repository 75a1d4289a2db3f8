#include "timeline/junction.hpp"

namespace mocapd {

Gap gap_between(const std::array<Vec3, 4>& positions, double step) {
  const auto& [earlier, last, first, later] = positions;
  return {last - first, ((last - earlier) - (later - first)) / static_cast<float>(step)};
}

Gap gap_between(const std::array<Quat, 4>& rotations, double step) {
  const auto& [earlier, last, first, later] = rotations;
  const Vec3 now = rotation_vector(last * glm::conjugate(first));
  Vec3 next = rotation_vector(last * glm::conjugate(earlier) * last * glm::conjugate(later));
  // Near a half turn the short arc may change sides between the two.
  const Vec3 other_way = next - direction_of(next) * static_cast<float>(2 * kPi);
  if (glm::distance(other_way, now) < glm::distance(next, now)) next = other_way;
  return {now, (next - now) / static_cast<float>(step)};
}

std::array<Pose, 4> poses_around(const Junction& junction) {
  const double step = junction.velocity_step();
  return {junction.pose_at(SeamTime::before_by(step)), junction.pose_at(SeamTime::before_by(0)),
          junction.pose_at(SeamTime::after_by(0)), junction.pose_at(SeamTime::after_by(step))};
}

}  // namespace mocapd
