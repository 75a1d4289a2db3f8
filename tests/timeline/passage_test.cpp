// What lets a crowd be posed quickly must change no pose.

#include "tests/support/clips.hpp"
#include "tests/support/near.hpp"
#include "timeline/playback/playback.hpp"

namespace mocapd::testing {
namespace {

const TickRate kSixtyHertz(60);

Playlist varied_playlist() {
  return {.items = {{.id = 1, .in = 1_s, .out = 2.3_s, .repeat = 2},
                    {.id = 2, .in = 8_s, .out = 9.1_s, .speed = 1.3, .hold = 0.2_s},
                    {.id = 3, .in = 4_s, .out = 5_s, .blend = {Blend::Kind::Crossfade}},
                    {.id = 4, .in = 12_s, .out = 12.7_s, .blend = kHardCut}},
          .loop = true};
}

/// Each takes a path of its own through the seams, waits, interludes, turns and ends of a playback.
std::vector<Playback> varied_playbacks() {
  const auto capture = real_capture("01_01");
  const auto playing = [&](const std::function<void(Playlist&)>& change) {
    Playlist playlist = varied_playlist();
    change(playlist);
    return Playback(compile(capture, playlist), Placement::taking({0, 0}, {3, -2}, 1), kSixtyHertz, 0, false);
  };
  const Playback plain = playing([](Playlist&) {});
  const Playback waiting = playing([](Playlist& playlist) { playlist.items[1].until_next = true; });
  const auto interlude = compile(capture, {{{.id = 9, .in = 15_s, .out = 16.5_s}}});
  return {plain,
          waiting,
          waiting.released(0),
          playing([](Playlist& playlist) { playlist.loop = false; }),
          playing([](Playlist& playlist) { playlist.in_place = true; }),
          playing([](Playlist& playlist) { playlist.within = 4; }).sought(0, 3_s).cut_to(0, 0, {}).cut_to(0, 3, {}),
          plain.at_speed(0, 2.7),
          plain.paused(0),
          plain.cut_to(0, 1, {}),
          plain.interrupted(0, interlude, {}),
          plain.suspended(0, Suspension{20, 90})};
}

bool are_identical(const Figure& a, const Figure& b) {
  return a.pose.positions == b.pose.positions && a.pose.rotations == b.pose.rotations && a.contacts == b.contacts;
}

TEST_CASE("a passage that is kept gives exactly the pose and the status that each tick has by itself") {
  for (const Playback& playback : varied_playbacks()) {
    Figure kept(playback.timeline().rig().skeleton);
    Figure fresh = kept;
    Passage passage;
    int located = 0;
    int wrong = 0;
    for (Tick tick = 0; tick < 800; ++tick) {
      if (passage.covers(tick)) {
        passage.move_to(tick);
      } else {
        located += playback.locate(tick, passage) ? 1 : 0;
      }
      passage.run.sampling.make(kept);
      playback.sample(tick, fresh);
      const PlaybackStatus status = playback.status_at(tick);
      const auto tied = [](const PlaybackStatus& s) { return std::tie(s.playhead, s.pass, s.item, s.state); };
      wrong += are_identical(kept, fresh) && tied(passage.status) == tied(status) ? 0 : 1;
    }
    CHECK(wrong == 0);
    CHECK(located < 160);
  }
}

TEST_CASE("a playback's item, pass and end stay as they are for as long as it says that it is steady") {
  for (const Playback& playback : varied_playbacks()) {
    const auto progress_on = [&](Tick tick) {
      const PlaybackStatus status = playback.status_at(tick);
      return std::tuple(status.item, status.pass, status.finished);
    };
    int looks = 0;
    for (Tick tick = 0; tick < 800; ++looks) {
      const Tick first = tick++;
      for (; tick < 800 && tick < playback.steady_until(first); ++tick)
        REQUIRE(progress_on(tick) == progress_on(first));
    }
    CHECK(looks < 80);
  }
}

TEST_CASE("figures that are blended together come out exactly as each does alone") {
  const std::vector<Playback> playbacks = varied_playbacks();
  const Skeleton& skeleton = playbacks.front().timeline().rig().skeleton;
  std::vector<Passage> passages(kernels::kMostLanes);
  std::vector<Figure> figures(passages.size(), Figure(skeleton));
  Figure alone(skeleton);
  int in_blends = 0;
  for (Tick tick = 0; tick < 150; ++tick) {
    const auto tick_of = [&](std::size_t n) { return tick + static_cast<Tick>(n * n / 4); };
    std::vector<BegunFigure> begun;
    for (std::size_t n = 0; n < passages.size(); ++n) {
      playbacks[n % playbacks.size()].locate(tick_of(n), passages[n]);
      passages[n].run.sampling.begin(figures[n]);
      begun.push_back({&passages[n].run.sampling, &figures[n]});
      in_blends += passages[n].run.sampling.has_blends() ? 1 : 0;
    }
    finish_figures(begun);
    for (std::size_t n = 0; n < passages.size(); ++n) {
      playbacks[n % playbacks.size()].sample(tick_of(n), alone);
      REQUIRE(are_identical(figures[n], alone));
    }
  }
  CHECK(in_blends > 500);
}

TEST_CASE("figures that are in step share a live blend, and each moves as it would with one of its own") {
  const auto capture = real_capture("01_01");
  const auto timeline = compile(capture, varied_playlist());
  const Placement elsewhere = Placement::taking({0, 0}, {40, -25}, 2.5);
  const auto cut_from = [&](const std::shared_ptr<const Timeline>& played, const Placement& home, Tick tick = 50) {
    return Playback(played, home, kSixtyHertz, 0, false).cut_to(tick, 1, {});
  };
  const auto blend_of = [](const Playback& playback) {
    std::vector<const LiveBlend*> blends;
    playback.list_unsolved(blends);
    return blends.at(0);
  };
  BlendPool pool;
  const BlendPool::Use use(&pool);
  const Playback first = cut_from(timeline, {});
  const Playback sharing = cut_from(std::make_shared<const Timeline>(*timeline, varied_playlist()), elsewhere);
  const Playback own = cut_from(compile(capture, varied_playlist()), elsewhere);
  CHECK(blend_of(sharing) == blend_of(first));
  CHECK(blend_of(own) != blend_of(first));
  CHECK(blend_of(cut_from(timeline, {}, 51)) != blend_of(first));

  const Skeleton& skeleton = timeline->rig().skeleton;
  Figure a(skeleton);
  Figure b(skeleton);
  for (Tick tick = 50; tick < 120; ++tick) {
    sharing.sample(tick, a);
    own.sample(tick, b);
    REQUIRE(widest_gap(to_world(skeleton, a.pose), to_world(skeleton, b.pose)) < 1e-4F);
  }
}

TEST_CASE("a rough position is exact outside blends, and within a stride inside them") {
  for (const Playback& playback : varied_playbacks()) {
    Figure figure(playback.timeline().rig().skeleton);
    for (Tick tick = 0; tick < 400; tick += 3) {
      Passage passage;
      playback.locate(tick, passage);
      playback.sample(tick, figure);
      const Sampling& sampling = passage.run.sampling;
      REQUIRE(glm::distance(sampling.rough_position(), figure.position(playback.timeline().rig())) <
              (sampling.has_blends() ? 0.5 : 1e-5));
    }
  }
}

}  // namespace
}  // namespace mocapd::testing
