#include <random>

#include "tests/support/clips.hpp"
#include "tests/support/near.hpp"
#include "timeline/playback/playback.hpp"

namespace mocapd::testing {
namespace {

Pose world_on(const Playback& playback, Tick tick) {
  Figure figure(playback.timeline().rig().skeleton);
  playback.sample(tick, figure);
  return to_world(playback.timeline().rig().skeleton, figure.pose);
}

Vec3 place_on(const Playback& playback, Tick tick) { return world_on(playback, tick).positions[0]; }
ItemId item_on(const Playback& playback, Tick tick) { return playback.status_at(tick).item->id; }

/// Ten ticks a second. Every cut of the glider goes on along +Z at 1 m/s, so its place is the time that it has played.
Playback glide(const Playlist& playlist) {
  static const auto rig = glider();
  return {compile(rig, playlist), {}, TickRate(10), 0, false};
}

Playback edit(const Playback& playback, Tick tick, const Playlist& playlist) {
  return playback.edited(tick, glide(playlist).shared_timeline(), {});
}

const Item kFirst{.id = 1, .out = 1_s};
const Item kIdle{.id = 2, .out = 2_s, .until_next = true};
const Item kLast{.id = 3, .out = 3_s};

TEST_CASE("an until_next item goes round, travelling, until the end of the play in which it is released") {
  const Playback waiting = glide({{kFirst, kIdle, kLast}});
  CHECK(waiting.status_at(10'005).waiting);
  CHECK(waiting.status_at(10'005).playhead.count() == Approx(2.5));
  CHECK(place_on(waiting, 75) == near(0, 1, 7.5));

  const Playback released = waiting.released(75);
  CHECK_FALSE(released.status_at(75).waiting);
  CHECK(item_on(released, 89) == 2);
  CHECK(item_on(released, 90) == 3);
  CHECK(place_on(released, 100) == near(0, 1, 10));
  CHECK(released.status_at(120).state == PlayState::Finished);
}

TEST_CASE("a released item waits again on the next pass") {
  const Playback released = glide({.items = {kIdle, kFirst}, .loop = true}).released(5);
  CHECK(item_on(released, 25) == 1);
  CHECK(released.status_at(500).waiting);
  CHECK(released.status_at(500).pass == 1);
}

TEST_CASE("a clip that is cut in plays once while the playhead stands, and the playlist goes on from there") {
  const Playback playing = glide({{kLast}});
  const Playback cut = playing.interrupted(10, glide({{{.id = 9, .in = 2_s, .out = 4_s}}}).shared_timeline(), {});
  CHECK(item_on(cut, 29) == 9);
  CHECK(cut.status_at(29).playhead.count() == Approx(1));
  CHECK(item_on(cut, 30) == 3);
  CHECK(cut.status_at(35).playhead.count() == Approx(1.5));
  CHECK(place_on(cut, 45) == near(0, 1, 4.5));
  CHECK(item_on(cut.skipped(15), 15) == 3);
}

TEST_CASE("an edit keeps the playing item, the moment of its clip, the pass and the place") {
  const Playback before = glide({.items = {kFirst, kLast}, .loop = true});  // On tick 225: 1.5 s into kLast, in pass 5.
  Item trimmed = kLast;
  trimmed.in = 1_s;
  trimmed.speed = 0.5;
  const auto [items, playhead] = GENERATE_COPY(table<std::vector<Item>, double>(
      {{{kLast}, 1.5}, {{kFirst, {.id = 7, .out = 2_s}, kLast}, 4.5}, {{kLast, kFirst}, 1.5}, {{kFirst, trimmed}, 2}}));
  const Playback after = edit(before, 225, {.items = items, .loop = GENERATE(true, false)});
  CHECK(item_on(after, 225) == 3);
  CHECK(after.status_at(225).playhead.count() == Approx(playhead));
  CHECK(after.status_at(225).pass == 5);
  CHECK(place_on(after, 225) == near(0, 1, 22.5));
  CHECK(after.jumps() == 0);
}

TEST_CASE("when the playing item goes, whatever has taken its place starts") {
  const Playback before = glide({{kFirst, kIdle, kLast}});
  CHECK(item_on(edit(before, 15, {{kFirst, kLast}}), 15) == 3);
  CHECK(item_on(edit(before, 15, {{kFirst, {.id = 7}, kLast}}), 15) == 7);
  CHECK(edit(before, 15, {{kFirst}}).status_at(15).state == PlayState::Finished);
  CHECK(edit(before, 15, {.items = {kFirst}, .loop = true}).status_at(15).pass == 1);
  CHECK(place_on(edit(before, 15, {}), 15) == near(0, 1, 1.5));
}

TEST_CASE("an item that is added to a finished playlist plays from its start") {
  const Playback extended = edit(glide({{kFirst}}), 50, {{kFirst, kLast}});
  CHECK(extended.status_at(55).playhead.count() == Approx(1.5));
  CHECK(place_on(extended, 70) == near(0, 1, 3));
}

TEST_CASE("steps go both ways and stop at the ends, and speed scales the playhead") {
  const Playback stepped = glide({{kLast}}).stepped(10, 1);
  CHECK(stepped.status_at(99).playhead.count() == Approx(1.1));
  CHECK(stepped.jumps() == 0);
  CHECK(stepped.stepped(99, -50).status_at(99).playhead.count() == 0);
  CHECK(stepped.stepped(99, 500).stepped(99, -1).status_at(99).playhead.count() == Approx(2.9));
  CHECK(glide({{kLast}}).at_speed(10, 0.25).status_at(30).playhead.count() == Approx(1.5));
}

TEST_CASE("a resume point brings the playing item back where it stood") {
  const Playlist playlist{.items = {kFirst, kLast}, .loop = true};
  ResumePoint point = glide(playlist).resume_point_at(225);
  CHECK(place_on(glide(playlist).resumed(1000, point), 1000) == near(0, 1, 22.5));
  point.seconds = 0_s;
  CHECK(place_on(glide(playlist).resumed(0, point), 0) == near(0, 1, 21));
  CHECK(glide(playlist).resumed(0, point).status_at(0).pass == 5);
}

/// Changes a real playlist in every way that blends, at careless moments.
class Meddler {
 public:
  Meddler(const std::string& take, unsigned seed) : rig_(real_capture(take)), random_(seed) {}

  std::shared_ptr<const Timeline> any_playlist() {
    return compile(rig_, {.items = {any_item(), any_item(), any_item()}, .loop = true, .in_place = random_() % 8 == 0});
  }

  Playback meddle(const Playback& playback, Tick tick) {
    Playlist playlist = playback.timeline().playlist();
    Item& chosen = playlist.items[random_() % 3];
    switch (random_() % 8) {
      case 0:
        return playback.replaced(tick, any_playlist(), {});
      case 1:
        return playback.cut_to(tick, random_() % 3, {});
      case 2:
        return playback.interrupted(tick, compile(rig_, {{any_item(false)}}), {});
      case 3:
        return playback.released(tick);
      case 4:
        return playback.skipped(tick);
      case 5:
        chosen = any_item();
        break;
      case 6:
        chosen.mirror = !chosen.mirror;
        break;
      default:
        chosen.speed = 0.6 + static_cast<double>(random_() % 8) / 10;
    }
    return playback.edited(tick, compile(rig_, playlist), {});
  }

  Tick any_wait() { return static_cast<Tick>(random_() % 3 == 0 ? random_() % 100 : random_() % 2500); }

 private:
  Item any_item(bool may_wait = true) {
    const Seconds in(0.1 + static_cast<double>(random_() % 1900) / 100);
    return {.id = ++last_id_, .in = in, .out = in + 1.5_s, .until_next = may_wait && random_() % 3 == 0};
  }

  std::shared_ptr<const Capture> rig_;
  std::mt19937 random_;
  ItemId last_id_ = 0;
};

TEST_CASE("no live change moves a joint, on its own tick or anywhere in its blend") {
  Meddler meddler(GENERATE("01_01", "Boxing_Toes"), GENERATE(1U, 2U));
  Playback playback(meddler.any_playlist(), {}, TickRate(1000), 0, false);
  Tick tick = 0;
  for (int change = 0; change < 40; ++change) {
    const Playback changed = meddler.meddle(playback, tick);
    CAPTURE(change);
    REQUIRE(widest_gap(world_on(playback, tick), world_on(changed, tick)) < 0.002F);
    REQUIRE(changed.jumps() == 0);
    playback = changed;
    // A hand in these takes reaches 12 m/s, and a pop is many centimetres in one of these milliseconds.
    float fastest = 0;
    Pose last = world_on(playback, tick);
    for (const Tick end = tick + meddler.any_wait(); tick < end;) {
      Pose next = world_on(playback, ++tick);
      fastest = worse(fastest, widest_gap(last, next));
      last = std::move(next);
    }
    REQUIRE(fastest < 0.02F);
  }
}

TEST_CASE("changes that come a few ticks apart snap no knee and fling no arm") {
  const auto timeline_of = [](const std::vector<Item>& items, bool loop = true) {
    return compile(real_capture("01_01"), {.items = items, .loop = loop}, {real_capture("Boxing_Toes")});
  };
  // Very different poses. At 60 Hz, their own pops reach 1.7 cm.
  const Item turn{.id = 1, .in = 16_s, .out = 18_s};
  const Item box{.id = 2, .clip = "Boxing_Toes", .in = 10_s, .out = 12_s};
  const auto both = timeline_of({turn, box});
  const auto mirrored = timeline_of({{.id = 1, .in = 16_s, .out = 18_s, .mirror = true}, box});
  const auto box_alone = timeline_of({box});
  const auto interlude = timeline_of({{.id = 3, .clip = "Boxing_Toes", .in = 15_s, .out = 15.6_s}}, false);

  const unsigned longest_wait = GENERATE(2U, 3U, 4U);
  const unsigned seed = GENERATE(range(0U, 20U));
  std::mt19937 random(seed);
  Playback playback = Playback(both, {}, TickRate(60), 0, false).sought(0, 0.3_s);
  std::vector<Pose> frames;
  const auto now = [&] { return static_cast<Tick>(frames.size()); };
  const auto play = [&](std::size_t ticks) {
    for (; ticks > 0; --ticks) frames.push_back(world_on(playback, now()));
  };
  const auto change_and_restore = [&](const Playback& changed) {
    playback = changed;
    play(1 + random() % longest_wait);
    playback = playback.replaced(now(), both, {});
    play(1 + random() % longest_wait);
  };
  play(2);
  change_and_restore(playback.cut_to(now(), 1, {}));
  change_and_restore(playback.interrupted(now(), interlude, {}));
  change_and_restore(playback.edited(now(), mirrored, {}));
  change_and_restore(playback.skipped(now()));
  change_and_restore(playback.interrupted(now(), interlude, {}));
  change_and_restore(playback.replaced(now(), box_alone, {}));
  play(60);

  // A pop is how far a joint is from where its last step would have carried it.
  for (std::size_t tick = 2; tick < frames.size(); ++tick) {
    CAPTURE(longest_wait, seed, tick);
    const Pose carried_on = moved_like(frames[tick - 1], frames[tick - 2], frames[tick - 1]);
    REQUIRE(widest_gap(carried_on, frames[tick]) < 0.03F);
  }
}

TEST_CASE("a cut from a heel that is flying up to the hip does not flip the thigh") {
  // It stands for 2 s. Then its left knee folds to 160 degrees, ever faster, in a quarter of a second.
  const auto rig = animated(person(), 3, 240, [](double seconds, Pose& pose) {
    const double folded = std::clamp((seconds - 2) / 0.25, 0.0, 1.0);
    pose.rotations[2] = from_rotation_vector(Vec3(to_radians(5 + 155 * folded * folded), 0, 0));
  });
  const Playback folding(
      compile(rig, {{{.id = 1, .in = 2_s, .blend = kHardCut}, {.id = 2, .out = 2_s, .blend = kHardCut}}}), {},
      TickRate(240), 0, false);
  const Tick cut_at = GENERATE(range(Tick{30}, Tick{61}));
  const Playback standing = folding.cut_to(cut_at, 1, {});

  // The knee is still in both captures. A flip takes it 90 cm in a few ticks.
  float fastest = 0;
  for (Tick tick = cut_at; tick < cut_at + 240; ++tick) {
    const auto knee_on = [&](Tick on) { return world_on(standing, on).positions[2]; };
    fastest = worse(fastest, glm::distance(knee_on(tick), knee_on(tick + 1)));
  }
  CAPTURE(cut_at);
  CHECK(fastest < 0.1F);
}

}  // namespace
}  // namespace mocapd::testing
