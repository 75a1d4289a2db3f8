#include <fmt/format.h>

#include "clip_checks.hpp"
#include "formats/bva/bva_writer.hpp"
#include "formats/bvh/bvh_writer.hpp"
#include "formats/repair/hierarchy_recovery.hpp"

namespace mocapd::test {
namespace {

std::string bva_segment(const std::string& name, const std::string& rows) {
  return fmt::format(
      "Segment: {}\nFrames: {}\nFrame Time: 0.033333\nXTRAN YTRAN ZTRAN XROT YROT ZROT XSCALE YSCALE ZSCALE\n"
      "INCHES INCHES INCHES DEGREES DEGREES DEGREES PERCENT PERCENT PERCENT\n{}",
      name, std::ranges::count(rows, '\n'), rows);
}

// The chest is 2 along the hips' Y.
const std::string kHipsBlock =
    bva_segment("Hips", "0 0 0 0 0 0 100 100 100\n1.5 0 0 0 0 90 100 100 100\n3 0 0 90 0 90 100 100 100\n");
const std::string kChestBlock =
    bva_segment("Chest", "0 2 0 0 0 0 5 6 7\n-0.5 0 0 0 30 0 5 6 7\n3 0 2 90 90 0 438.39 6 7\n");
const std::string kTorso = kHipsBlock + kChestBlock;

/// Segment n hangs from parents[n], or moves freely if that is n itself.
LooseSegments loose_figure(const std::vector<std::size_t>& parents, Dice& dice) {
  LooseSegments loose;
  for (std::size_t n = 0; n < parents.size(); ++n) {
    LooseSegments::Segment segment{.name = std::to_string(n), .scales = std::vector(20, Vec3(1))};
    const Vec3 offset = direction_of(dice.vector(1)) * 10.0F;
    for (std::size_t frame = 0; frame < segment.scales.size(); ++frame) {
      const Vec3 origin = parents[n] == n ? Vec3(dice.vector(30)) : loose.segments[parents[n]].world[frame] * offset;
      segment.world.push_back({origin + Vec3(dice.vector(0.005)), from_rotation_vector(dice.vector(2))});
    }
    loose.segments.push_back(segment);
  }
  for (std::size_t n = parents.size(); n > 1; --n) std::swap(loose.segments[n - 1], loose.segments[dice.below(n)]);
  return loose;
}

void check_keeps_world(const Clip& clip, const LooseSegments& loose) {
  for (const LooseSegments::Segment& segment : loose.segments) {
    const Transform last = world_of(clip, segment.name, clip.frames() - 1);
    check_near(last.position, segment.world.back().position, 1e-3F);
    CHECK(angle_between(last.rotation, segment.world.back().rotation) < 1e-4F);
  }
}

}  // namespace

TEST_CASE("a BVA row is a world position and Rz Rx Ry") {
  const ClipFile file = clip_from(kTorso);
  CHECK(file.warnings.empty());
  CHECK(file.metres_per_unit == 0.0254);
  CHECK(parent_of(file.clip, "Chest") == "Hips");
  CHECK(file.clip.skeleton[1].offset == Vec3(0, 2, 0));
  check_near(world_of(file.clip, "Chest", 2).position, {3, 0, 2});
  // Ry takes X to -Z, and then Rx takes that to Y. The other way round would leave it at -Z.
  check_near(world_of(file.clip, "Chest", 2).rotation * Vec3(1, 0, 0), {0, 1, 0});
  check_near(world_of(file.clip, "Hips", 2).rotation * Vec3(0, 0, 1), {1, 0, 0});
}

TEST_CASE("every way of saving a BVA file gives the same clip") {
  const std::vector<std::pair<std::string, std::string>> forms = {
      {"the child first", kChestBlock + kHipsBlock},
      {"Frames Time", replaced(kTorso, "Frame Time", "Frames Time")},
      {"CR", replaced(kTorso, "\n", "\r")},
      {"blank lines", replaced(kTorso, "\n", "\r\n\r\n")},
      {"another case", replaced(replaced(kTorso, "Segment: ", "SEGMENT : "), "ROT", "rot")},
      {"decimal commas", replaced(kTorso, ".", ",")},
      {"angles past a turn", replaced(kTorso, " 90 ", " -630 ")},
      {"radians",
       replaced(replaced(replaced(kTorso, "DEGREES", "RADIANS"), " 90", " 1.5707963"), " 30 ", " 0.5235988 ")},
      {"no units", replaced(kTorso, "INCHES INCHES INCHES DEGREES DEGREES DEGREES PERCENT PERCENT PERCENT\n", "")},
      {"a percent sign", replaced(kTorso, "PERCENT", "%")},
  };
  const Clip clean = clip_from(kTorso).clip;
  for (const auto& [form, text] : forms) {
    CAPTURE(form);
    const Clip clip = clip_from(text).clip;
    check_same_motion(clip, clean);
    CHECK(parent_of(clip, "Chest") == "Hips");
    CHECK_FALSE(clip.skeleton[1].end_site);
  }
}

TEST_CASE("BVA columns are found by name") {
  const Clip clip = clip_from(replaced(kHipsBlock, "XTRAN YTRAN", "YTRAN XTRAN")).clip;
  check_near(world_of(clip, "Hips", 2).position, {0, 3, 0});
}

TEST_CASE("a BVA error names the cause") {
  const auto with_chest = [](const std::string& from, const std::string& to) {
    return clip_from(kHipsBlock + replaced(kChestBlock, from, to));
  };
  CHECK_THROWS_WITH(with_chest("0.033333", "0.04"),
                    "clip:10:1: expected the first segment's 30 frames a second, but found 25");
  CHECK_THROWS_WITH(with_chest("INCHES", "METERS"),
                    R"(clip:9:1: expected the first segment's unit, "INCHES", but found "METERS")");
  CHECK_THROWS_WITH(with_chest("YROT", "XROT"),
                    R"(clip:12:24: expected a column's name, such as YROT, but found "XROT")");
  CHECK_THROWS_WITH(with_chest("Frames: 3", "Frames: 2000000000"), mentions("up to the limit of 20000000"));
  CHECK_THROWS_WITH(clip_from(bva_segment("Toe", "0 0 0 0 0 0 1 1 1\n") + kTorso),
                    mentions(R"("Hips" has 3 whole rows and "Toe" has 1)"));
}

TEST_CASE("a BVA file that is cut off ends where its last segment does") {
  const ClipFile file = clip_from(kTorso.substr(0, kTorso.size() - 8));
  CHECK(file.clip.frames() == 2);
  CHECK_THAT(file.warnings.back(), mentions("the clip ends where the shorter does"));
}

TEST_CASE("scale values are kept with their label, and move nothing") {
  const Clip clip = clip_from(kChestBlock + kHipsBlock).clip;
  std::vector<Vec3> scales(2);
  clip.sample_scales(clip.duration(), scales);
  CHECK(scales == std::vector<Vec3>{{100, 100, 100}, {438.39F, 6, 7}});

  Performance performance = whole(clip);
  performance.metres_per_unit = 0.0254;
  const std::string text = written(write_bva, in_units(performance, 0.01));
  CHECK_THAT(text, mentions("CENTIMETERS\tDEGREES\tDEGREES\tDEGREES\tPERCENT\tPERCENT\tPERCENT\n"));
  CHECK_THAT(text, mentions("\t438.39\t6\t7\n"));
  check_near(world_of(clip_from(text).clip, "Chest", 2).position, {7.62, 0, 5.08});
}

TEST_CASE("a scale that is a length gives the last bone of a chain") {
  CHECK(clip_from(replaced(kTorso, "PERCENT", "INCHES")).clip.skeleton[1].end_site == Vec3(0, 5, 0));
  check_near(clip_from(replaced(kTorso, "PERCENT", "FEET")).clip.skeleton[1].end_site.value(), {0, 60, 0});
}

TEST_CASE("a BVA file written from BVH has each bone's length as its scale") {
  const Clip clip = clip_from(kArm).clip;
  const Clip back = clip_from(written(write_bva, whole(clip))).clip;
  CHECK(back.skeleton.scale_label == "UNITS");
  CHECK(back.scales == std::vector{Vec3(2.5), Vec3(1), Vec3(0.5)});
}

TEST_CASE("parents are recovered from shuffled, noisy segments") {
  const unsigned seed = GENERATE(range(0U, 20U));
  CAPTURE(seed);
  Dice dice(seed);
  std::vector<std::size_t> parents = {0};
  while (parents.size() < 18) parents.push_back(dice.below(parents.size()));
  const LooseSegments loose = loose_figure(parents, dice);

  const RecoveredClip recovered = recover_hierarchy(loose);
  CHECK(recovered.unattached == 0);
  for (std::size_t n = 1; n < parents.size(); ++n) {
    CHECK(parent_of(recovered.clip, std::to_string(n)) == std::to_string(parents[n]));
  }
  check_keeps_world(recovered.clip, loose);
}

TEST_CASE("markers hang from the root and keep their paths") {
  Dice dice(1);
  SECTION("alone") {
    const LooseSegments loose = loose_figure({0, 1, 2, 3, 4}, dice);
    const RecoveredClip recovered = recover_hierarchy(loose);
    CHECK(recovered.unattached == 4);
    check_keeps_world(recovered.clip, loose);
    check_keeps_world(clip_from(written(write_bvh, whole(recovered.clip))).clip, loose);
  }
  SECTION("beside a figure, as a prop with a part of its own") {
    const LooseSegments loose = loose_figure({0, 0, 1, 3, 3}, dice);
    const RecoveredClip recovered = recover_hierarchy(loose);
    CHECK(recovered.unattached == 1);
    CHECK(parent_of(recovered.clip, "3") == "0");
    CHECK(parent_of(recovered.clip, "4") == "3");
    check_keeps_world(recovered.clip, loose);
  }
}

TEST_CASE("a recovered offset leaves out the noise of the file's rounding") {
  const Clip clip = clip_from(bva_segment("a", "0 0 0 0 0 0 1 1 1\n0 0 0 0 0 0 1 1 1\n") +
                              bva_segment("b", "0.005 70 0 0 0 0 1 1 1\n-0.004 70.001 0 90 0 0 1 1 1\n"))
                        .clip;
  CHECK(clip.skeleton[1].offset == Vec3(0, 70, 0));
  CHECK(world_of(clip, "b", 0).position.x == 0.005F);
}

}  // namespace mocapd::test
