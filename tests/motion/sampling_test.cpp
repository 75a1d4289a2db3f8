#include <numeric>
#include <random>

#include "motion/kernels.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/near.hpp"

namespace mocapd::testing {
namespace {

Vec3 random_direction(std::mt19937& random) {
  std::normal_distribution<float> normal;
  return glm::normalize(Vec3(normal(random), normal(random), normal(random)));
}

std::vector<float> rows_of(const std::vector<Quat>& rotations) {
  std::vector<float> rows(4 * rotations.size() + kernels::kRowPadding);
  for (std::size_t n = 0; n < rotations.size(); ++n) {
    const std::array parts = {rotations[n].x, rotations[n].y, rotations[n].z, rotations[n].w};
    for (std::size_t row = 0; row < 4; ++row) rows[row * rotations.size() + n] = parts[row];
  }
  return rows;
}

TEST_CASE("slerp turns through the given share of the short arc, for any count of joints") {
  const auto count = GENERATE(as<std::size_t>(), 1, 7, 8, 9, 16, 17, 31);
  const float degrees = GENERATE(0.0F, 3.0F, 19.0F, 21.0F, 90.0F, 179.0F);
  const float t = GENERATE(0.0F, 0.25F, 0.5F, 0.9F);
  std::mt19937 random(7);
  std::vector<Quat> from;
  std::vector<Quat> to;
  std::vector<Quat> expected;
  for (std::size_t n = 0; n < count; ++n) {
    const Vec3 axis = random_direction(random);
    from.push_back(glm::angleAxis(static_cast<float>(n), random_direction(random)));
    to.push_back(glm::angleAxis(glm::radians(degrees), axis) * from.back() * (n % 2 == 0 ? 1.0F : -1.0F));
    expected.push_back(glm::angleAxis(glm::radians(degrees) * t, axis) * from.back());
  }
  std::vector<Quat> out(count + 1, Quat(9, 9, 9, 9));
  std::vector<std::size_t> places(count);
  std::iota(places.rbegin(), places.rend(), 0);
  kernels::slerp(rows_of(from).data(), rows_of(to).data(), t, places, out);
  for (std::size_t n = 0; n < count; ++n) {
    CHECK(angle_between(out[count - 1 - n], expected[n]) < 2e-5F);
    CHECK(glm::length(out[n]) == Approx(1).margin(5e-6));
  }
  CHECK(out.back().x == 9);
}

TEST_CASE("add_rotations turns by the weighted sum of two rotation vectors") {
  const float angle = GENERATE(0.0F, 0.01F, 1.0F, 2.6F);
  constexpr std::size_t kCount = 11;
  const Quat start = glm::angleAxis(1.0F, Vec3(1, 0, 0));
  std::vector<float> a(3 * kCount + kernels::kRowPadding);
  std::vector<float> b = a;
  std::fill_n(&a[kCount], kCount, 1.2F * angle);
  std::fill_n(&b[2 * kCount], kCount, -0.8F * angle);
  std::vector<Quat> rotations(kCount, start);
  kernels::add_rotations(a.data(), 0.5F, b.data(), -1, rotations);
  for (const Quat& q : rotations) CHECK(angle_between(q, glm::angleAxis(angle, Vec3(0, 0.6, 0.8)) * start) < 2e-4F);
}

TEST_CASE("a clip is interpolated between its frames and held beyond its ends") {
  const auto capture = glider(90, 1);
  Pose pose(2);
  const auto nose_at = [&](double seconds) {
    capture->clip.sample(Seconds(seconds), pose);
    CHECK(capture->clip.sample_world(Seconds(seconds), 1).position ==
          Near{to_world(capture->skeleton(), pose).positions[1]});
    return to_world(capture->skeleton(), pose).positions[1];
  };
  CHECK(nose_at(1.0 / 3) == near(0.5, 1, 1.0 / 3 + 0.866025));
  CHECK(nose_at(2.5) == near(-0.707107, 1, 2.5 - 0.707107));
  CHECK(nose_at(-1) == near(0, 1, 1));
  CHECK(nose_at(9) == near(0, 1, 5));
}

TEST_CASE("a parent's rotation carries its children") {
  const Skeleton skeleton = person();
  Pose pose = rest_pose(skeleton);
  pose.rotations[*skeleton.find("Hips")] = yaw_rotation(kPi / 2);
  pose.rotations[*skeleton.find("LeftForeArm")] = glm::angleAxis(glm::radians(90.0F), Vec3(0, 0, 1));
  const Pose world = to_world(skeleton, pose);
  CHECK(world.positions[*skeleton.find("LeftHand")] == near(0, 1.45 + 0.25, -0.5));

  Pose back(skeleton.size());
  to_local(skeleton, world, back);
  CHECK(widest_gap(back, pose) < 1e-6F);
}

}  // namespace
}  // namespace mocapd::testing
