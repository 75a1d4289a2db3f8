#include "motion/euler.hpp"

#include "clip_checks.hpp"
#include "motion/channels.hpp"
#include "motion/kernels.hpp"

namespace mocapd::test {
namespace {

/// Turns a point about one axis after another, the last first, with no quaternions.
glm::dvec3 turned_in_steps(glm::dvec3 point, const glm::dvec3& angles, const RotationOrder& order) {
  for (int n = 2; n >= 0; --n) {
    const int a = (order[static_cast<std::size_t>(n)] + 1) % 3;
    const int b = (a + 1) % 3;
    const glm::dvec3 before = point;
    point[a] = before[a] * std::cos(angles[n]) - before[b] * std::sin(angles[n]);
    point[b] = before[a] * std::sin(angles[n]) + before[b] * std::cos(angles[n]);
  }
  return point;
}

}  // namespace

TEST_CASE("Euler angles give the product of three turns, and come back from it") {
  Dice dice(1);
  for (const RotationOrder& order : kOrders) {
    for (int trial = 0; trial < 100; ++trial) {
      const glm::dvec3 angles{dice.within(3.1), dice.within(1.5), dice.within(3.1)};
      const glm::dvec3 point = dice.vector(1);
      const Quat rotation = from_euler(angles, order);
      check_near(rotation * Vec3(point), turned_in_steps(point, angles, order), 1e-5F);
      check_near(to_euler(rotation, order), angles);
      check_near(to_euler(-rotation, order), angles);
    }
  }
}

TEST_CASE("a rotation at or near gimbal lock is kept") {
  const double short_of_lock = GENERATE(0.0, 1e-7, 1e-5, 3e-5, 1e-3);
  const double side = GENERATE(-1.0, 1.0);
  Dice dice(2);
  for (const RotationOrder& order : kOrders) {
    for (int trial = 0; trial < 20; ++trial) {
      const Quat rotation = from_euler({dice.within(kPi), side * (kPi / 2 - short_of_lock), dice.within(kPi)}, order);
      CHECK(angle_between(from_euler(to_euler(rotation, order), order), rotation) < 1e-4F);
      CHECK(angle_between(from_euler(to_euler_near(rotation, order, dice.vector(20)), order), rotation) < 1e-4F);
    }
  }
}

TEST_CASE("continued angles follow a curve through wraps and gimbal lock") {
  for (const RotationOrder& order : kOrders) {
    glm::dvec3 found(0);
    for (int step = 0; step <= 240; ++step) {
      const glm::dvec3 curve = glm::dvec3(2, 3, -1) * to_radians(step);  // The middle angle lands on 90 and 270.
      found = to_euler_near(from_euler(curve, order), order, found);
      check_near(found, curve, step % 60 == 30 ? 0.05F : 1e-3F);
    }
  }
}

TEST_CASE("the vector kernel finds the angles that rotations were made from, and writes nothing else") {
  const auto count = GENERATE(as<std::size_t>(), 1, 8, 9, 500);
  Dice dice(3);
  std::vector<glm::dvec3> made;
  std::vector<Quat> rotations;
  for (std::size_t n = 0; n < count; ++n) {
    made.emplace_back(dice.within(3.1), dice.within(1.5), dice.within(3.1));
    rotations.push_back(from_euler(made[n], kZxy) * (n % 2 == 0 ? 1.0F : -1.0F));
  }
  std::vector<float> out(4 * count + 1, 999);
  kernels::zxy_degrees(rotations, out.data(), 4);
  for (std::size_t n = 0; n < count; ++n) {
    check_near(Vec3(out[4 * n + 2], out[4 * n], out[4 * n + 1]), made[n] * to_degrees(1), 3e-4F);
    CHECK(out[4 * n + 3] == 999);
  }
  CHECK(out.back() == 999);
}

TEST_CASE("the vector kernel keeps a rotation at gimbal lock, and gives round angles exactly") {
  const auto xyz_of = [](const Quat& rotation) {
    std::array<float, 3> xyz{};
    kernels::zxy_degrees({&rotation, 1}, xyz.data(), 3);
    return xyz;
  };
  const double short_of_lock = GENERATE(0.0, 1e-7, 1e-5, 3e-5, 1e-3);
  Dice dice(4);
  for (int trial = 0; trial < 100; ++trial) {
    const double side = trial % 2 == 0 ? 1 : -1;
    const Quat rotation = from_euler({dice.within(kPi), side * (kPi / 2 - short_of_lock), dice.within(kPi)}, kZxy);
    const auto [x, y, z] = xyz_of(rotation);
    CHECK(angle_between(from_euler(glm::dvec3(z, x, y) * to_radians(1), kZxy), rotation) < 1e-4F);
  }
  CHECK(xyz_of(kNoRotation) == std::array<float, 3>{0, 0, 0});
  CHECK(xyz_of(-kNoRotation) == std::array<float, 3>{0, 0, 0});
  CHECK(xyz_of(Quat(0, 0, -1, 0)) == std::array<float, 3>{0, 180, 0});
  CHECK(xyz_of(Quat(0.5, 0.5, 0.5, 0.5)) == std::array<float, 3>{90, 45, 45});
}

TEST_CASE("a half turn is 180 degrees and never -180") {
  CHECK(wrapped_degrees(-kPi) == 180);
  CHECK(wrapped_degrees(kPi) == 180);
  CHECK(wrapped_degrees(-kPi / 2) == -90);
}

}  // namespace mocapd::test
