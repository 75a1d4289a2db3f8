#include <random>

#include "tests/support/clips.hpp"
#include "tests/support/near.hpp"
#include "timeline/seam/joins.hpp"

namespace mocapd::testing {
namespace {

/// Cuts of a take, chosen with no care.
Playlist careless_playlist(double take_seconds, unsigned seed, const Blend& blend) {
  std::mt19937 random(seed);
  Playlist playlist{.loop = true};
  for (int n = 0; n < 8; ++n) {
    const Seconds in(0.1 + (take_seconds - 2.5) * static_cast<double>(random() % 1000) / 1000);
    playlist.items.push_back(
        {.in = in, .out = in + Seconds(1.2 + static_cast<double>(random() % 10) / 10), .blend = blend});
  }
  return playlist;
}

/// A stick that stands at a height of 1 until 2 s, and of 2 afterwards.
std::shared_ptr<const Capture> stepper() {
  return animated(stick(), 5, 10, [](double seconds, Pose& pose) { pose.positions[0].y = seconds < 2.45 ? 1 : 2; });
}

double height_at(const Timeline& timeline, double seconds) { return world_at(timeline, seconds).positions[0].y; }

TEST_CASE("the offset blend meets half way, and fades as a quintic on a rig with no legs") {
  const auto timeline = compile(stepper(), {{{.out = 2_s}, {.in = 3_s, .out = 5_s, .blend = {.seconds = 0.4_s}}}});
  CHECK(height_at(*timeline, 1.6) == Approx(1));
  CHECK(height_at(*timeline, 1.8) == Approx(1.25));
  CHECK(height_at(*timeline, 2) == Approx(1.5));
  CHECK(height_at(*timeline, 2.1) == Approx(2 - 0.448242));
  CHECK(height_at(*timeline, 2.4) == Approx(2));
}

TEST_CASE("a crossfade goes from one take to the other") {
  const auto timeline =
      compile(stepper(), {{{.out = 2_s}, {.in = 3_s, .out = 5_s, .blend = {Blend::Kind::Crossfade, 0.4_s}}}});
  CHECK(height_at(*timeline, 1.6) == Approx(1));
  CHECK(height_at(*timeline, 1.8) == Approx(1.103516));
  CHECK(height_at(*timeline, 2) == Approx(1.5));
  CHECK(height_at(*timeline, 2.4) == Approx(2));
}

TEST_CASE("a blend that is longer than its cut is shortened to half of it") {
  const auto timeline = compile(stepper(), {{{.out = 2_s}, {.in = 3_s, .out = 3.2_s, .blend = {.seconds = 60_s}}}});
  CHECK(timeline->duration().count() == Approx(2.2));
  CHECK(height_at(*timeline, 1.9) == Approx(1));
  CHECK(height_at(*timeline, 1.95) == Approx(1.25));
}

TEST_CASE("no joint jumps at a seam, at the ends of a blend or where a loop closes") {
  const std::string name = GENERATE("01_01", "01_03", "Boxing_Toes");
  const Blend blend =
      GENERATE(Blend(), Blend{.seconds = 0.12_s}, Blend{.seconds = 2_s}, Blend{Blend::Kind::Crossfade, 0.2_s});
  const auto timeline = compile(real_capture(name), careless_playlist(22, 1, blend));
  constexpr double kInstant = 1e-5;
  for (const TimedItem& item : timeline->items()) {
    for (const double offset : {-0.5, -0.3, -0.2, -0.12, 0.0, 0.12, 0.2, 0.3, 0.5, item.duration.count() / 2}) {
      const double time = (timeline->duration() + item.start).count() + offset;
      INFO(name << " at " << item.start.count() << " + " << offset);
      CHECK(widest_gap(world_at(*timeline, time - kInstant), world_at(*timeline, time + kInstant)) < 1.5e-3F);
    }
  }
}

TEST_CASE("seams keep the bones' lengths, and leave alone the motion away from them") {
  const auto capture = real_capture("01_01");
  const Skeleton& skeleton = capture->skeleton();
  const Playlist playlist = careless_playlist(22, GENERATE(2U, 3U), Blend());
  const auto timeline = compile(capture, playlist);
  for (const TimedItem& item : timeline->items()) {
    const Pose blended = world_at(*timeline, item.start.count() + 0.05);
    for (JointIndex joint = 1; joint < skeleton.size(); ++joint) {
      REQUIRE(glm::distance(blended.positions[joint], blended.positions[skeleton[joint].parent]) ==
              Approx(glm::length(skeleton[joint].offset)).margin(1e-5));
    }
    Pose captured(skeleton.size());
    capture->clip.sample(item.in + 0.51_s, captured);
    const Pose shown = figure_at(*timeline, item.start.count() + 0.51).pose;
    for (JointIndex joint = 1; joint < skeleton.size(); ++joint) {
      REQUIRE(angle_between(shown.rotations[joint], captured.rotations[joint]) < 1e-5F);
    }
  }
}

TEST_CASE("a seam within unbroken motion changes nothing") {
  const auto capture = real_capture("Boxing_Toes");
  const auto whole = compile(capture, {{{.in = 3_s, .out = 9_s}}});
  const auto split = compile(capture, {{{.in = 3_s, .out = 6_s}, {.in = 6_s, .out = 9_s, .align = Align::None}}});
  for (int step = -30; step <= 30; ++step) {
    CHECK(widest_gap(world_at(*whole, 3 + step / 60.0), world_at(*split, 3 + step / 60.0)) < 1e-3F);
  }
}

TEST_CASE("feet that never leave the ground step to their new places one at a time") {
  const Skeleton skeleton = person();
  const auto stances = animated(skeleton, 5, 30, [&](double seconds, Pose& pose) {
    const float stride = seconds < 2.45 ? 0.2F : -0.2F;
    pose.positions[0].y = 0.12F + 0.88F * std::cos(stride);
    for (const auto& [side, angle] : {std::pair<std::string, float>("Left", stride), {"Right", -stride}}) {
      pose.rotations[*skeleton.find(side + "UpLeg")] = glm::angleAxis(angle, Vec3(1, 0, 0));
      pose.rotations[*skeleton.find(side + "Foot")] = glm::angleAxis(-angle, Vec3(1, 0, 0));
    }
  });
  const auto timeline = compile(stances, {{{.out = 2_s}, {.in = 3_s, .out = 5_s}}});
  const std::array toes = {*skeleton.find("LeftToeBase"), *skeleton.find("RightToeBase")};
  float dragged = 0;
  Contacts ever_lifted = 0;
  for (int tick = 85; tick < 155; ++tick) {
    const Pose before = world_at(*timeline, tick / 60.0);
    const Pose after = world_at(*timeline, (tick + 1) / 60.0);
    for (const JointIndex toe : toes) {
      CHECK(after.positions[toe].y > -0.006F);
      if (after.positions[toe].y < 0.015F) {
        dragged += glm::length(across(after.positions[toe] - before.positions[toe], kUp));
      }
    }
    CHECK(std::min(after.positions[toes[0]].y, after.positions[toes[1]].y) < 0.025F);
    ever_lifted |= static_cast<Contacts>(3U & ~figure_at(*timeline, tick / 60.0).contacts);
  }
  CHECK(dragged < 0.02F);  // Of the 70 cm that the two have to go.
  CHECK(ever_lifted == 3);
}

TEST_CASE("a figure that stands does not float up to meet one that is in mid-air") {
  const auto jumper = animated(person(), 5, 30, [](double seconds, Pose& pose) {
    if (seconds > 3) pose.positions[0].y += static_cast<float>(std::max(0.5 - 4.9 * std::pow(seconds - 3.5, 2), 0.0));
  });
  const auto timeline =
      compile(jumper, {{{.out = 2_s}, {.in = 3.5_s, .out = 5_s}, {.in = 1_s, .out = 3.5_s}, {.out = 2_s}}});
  for (const double seconds : {1.7, 1.8, 1.9, 6.1, 6.2, 6.3}) CHECK(height_at(*timeline, seconds) < 1.03);
}

TEST_CASE("a cut from time 0 is not blended towards the take's leading T-pose") {
  const auto from_zero = compile(real_capture("01_01"), {.items = {{.in = 0_s, .out = 1_s}}, .loop = true});
  for (int tick = 30; tick < 90; ++tick) {
    CHECK(widest_gap(world_at(*from_zero, tick / 60.0), world_at(*from_zero, (tick + 1) / 60.0)) < 0.03F);
  }
  CHECK(widest_gap(world_at(*from_zero, 0), world_at(*from_zero, 1.0 / 60)) > 0.3F);
}

TEST_CASE("extreme items never give NaN") {
  const Seconds blend(GENERATE(1e-40, 1e-4, 3600.0));
  const double speed = GENERATE(0.001, 100.0);
  const Item item{.in = 2_s, .out = GENERATE(2.0002_s, 3_s), .speed = speed, .repeat = 2, .blend = {.seconds = blend}};
  const auto timeline = compile(real_capture("01_01"), {.items = {item}, .loop = true});
  for (int step = 0; step <= 16; ++step) {
    const Pose world = world_at(*timeline, timeline->duration().count() * step / 8);
    CHECK(widest_gap(world, world) == 0);
  }
}

TEST_CASE("a glitch on the very frame of a cut is not blended in") {
  const auto glitchy = animated(stick(), 5, 120, [](double seconds, Pose& pose) {
    pose.positions[0].y = std::abs(seconds - 2) < 0.01 ? 1.2F : 1;
  });
  const auto timeline = compile(glitchy, {{{.out = 2_s}, {.in = 3_s, .out = 5_s}}});
  for (int step = -60; step <= 60; ++step) CHECK(height_at(*timeline, 2 + step / 120.0) == Approx(1));
}

/// Bobs up and down once every 1.25 s.
std::shared_ptr<const Capture> bobber() {
  return animated(stick(), 4, 40, [](double seconds, Pose& pose) {
    pose.positions[0].y = static_cast<float>(0.3 * std::sin(2 * kPi * seconds / 1.25));
  });
}

TEST_CASE("toes that have no channels gain them if a blend bends them off the floor") {
  Skeleton skeleton = person();
  const JointIndex foot = 3;
  const JointIndex toes = 4;
  skeleton[toes].channels.clear();
  // The figure stands flat for a second, and then on the tips of its left toes.
  const auto capture = animated(skeleton, 2, 30, [&](double seconds, Pose& pose) {
    if (seconds < 1) return;
    pose.rotations[foot] = from_rotation_vector({1.2, 0, 0});
    pose.positions[0].y += 0.125F;
  });
  const auto timeline = compile(capture, {{{.out = 0.9_s}, {.in = 1.1_s}}});
  float bend = 0;
  for (int tick = 0; tick < 108; ++tick) {
    bend = worse(bend, angle_between(figure_at(*timeline, tick / 60.0).pose.rotations[toes], kNoRotation));
  }
  REQUIRE(bend > to_radians(1));
  ChannelGains gains(skeleton);
  timeline->add_channels(gains, {});
  CHECK(std::ranges::count_if(gains.skeleton()[toes].channels, is_rotation) == 3);
}

TEST_CASE("a seam's cost is the distance between the poses") {
  const auto timeline = compile(stepper(), {{{.out = 2_s}, {.in = 3_s, .out = 4_s}, {.in = 4.2_s, .out = 5_s}}});
  CHECK_FALSE(timeline->items()[0].seam_cost);
  CHECK(*timeline->items()[1].seam_cost == Approx(1));
  CHECK(*timeline->items()[2].seam_cost == Approx(0).margin(1e-6));
  CHECK(*compile(stepper(), {{{.in = 1_s, .out = 4_s, .repeat = 2}}})->items()[0].repeat_cost == Approx(1));
}

TEST_CASE("snap moves a loop's ends to a whole cycle, and no further than it is allowed") {
  const auto snapped = [](double snap) {
    return compile(bobber(), {.items = {{.in = 1_s, .out = 2_s, .snap = Seconds(snap)}}, .loop = true})->items()[0];
  };
  CHECK(snapped(0.2).duration.count() == Approx(1.25));
  CHECK(*snapped(0.2).seam_cost < 1e-3);
  CHECK(std::abs(snapped(0.05).in.count() - 1) <= 0.05 + 1e-9);
  CHECK(std::abs(snapped(0.05).out.count() - 2) <= 0.05 + 1e-9);
  CHECK(*snapped(0.05).seam_cost < *snapped(0).seam_cost);
}

TEST_CASE("the best loops of a cycle are whole cycles") {
  const auto capture = bobber();
  const Cut whole = make_cut(std::make_shared<const Take>(make_take(capture, *capture->rig, false)), {}, {});
  const std::vector<Join> loops = best_joins(*capture->rig, whole, whole, 3, 0.5_s);
  REQUIRE(loops.size() == 3);
  for (const Join& loop : loops) {
    CHECK(loop.out - loop.in > 1_s);
    CHECK(std::remainder((loop.out - loop.in).count(), 1.25) == Approx(0).margin(1e-6));
  }
}

}  // namespace
}  // namespace mocapd::testing
