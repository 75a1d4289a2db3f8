#include <random>

#include "support/cancellation.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/near.hpp"

namespace mocapd::testing {
namespace {

/// Every kind of field, each now and then.
Item varied_item(std::mt19937& random) {
  const Seconds in(1 + static_cast<double>(random() % 1800) / 100);
  Item item{.in = in, .out = in + 1.5_s, .speed = random() % 4 == 0 ? 1.3 : 1, .repeat = random() % 4 == 0 ? 2U : 1U};
  if (random() % 5 == 0) item.hold = 0.4_s;
  if (random() % 5 == 0) item.align = random() % 2 == 0 ? Align::Position : Align::None;
  if (random() % 5 == 0) item.turn = 30;
  if (random() % 5 == 0) item.blend = random() % 2 == 0 ? Blend{Blend::Kind::Crossfade} : Blend{.seconds = 0.2_s};
  if (random() % 4 == 0) item.snap = 0.1_s;
  item.mirror = random() % 6 == 0;
  return item;
}

TEST_CASE("a timeline that shares the parts of an earlier one plays as a fresh one does") {
  std::mt19937 random(GENERATE(1U, 2U, 3U));
  const auto capture = real_capture("01_01");
  Playlist playlist{.loop = true};
  for (int n = 0; n < 8; ++n) playlist.items.push_back(varied_item(random));
  auto edited = compile(capture, playlist);

  for (int edit = 0; edit < 12; ++edit) {
    const auto place = playlist.items.begin() + static_cast<std::ptrdiff_t>(random() % playlist.items.size());
    const Item other = varied_item(random);
    const std::array<std::function<void()>, 6> edits = {
        [&] { playlist.items.insert(place, other); },
        [&] { playlist.items.erase(place); },
        [&] { std::rotate(place, playlist.items.end() - 1, playlist.items.end()); },
        [&] { place->turn += 45; },
        [&] { place->hold += 0.3_s; },
        [&] { place->blend.seconds = 0.15_s; }};
    edits[static_cast<std::size_t>(edit) % edits.size()]();
    edited = compile(capture, playlist, {}, edited.get());

    const auto fresh = compile(capture, playlist);
    REQUIRE(edited->duration() == fresh->duration());
    for (std::size_t n = 0; n < playlist.items.size(); ++n) {
      CAPTURE(edit, n);
      REQUIRE(edited->items()[n].seam_cost == fresh->items()[n].seam_cost);
      for (const Seconds offset : {-0.1_s, 0.05_s, 0.7_s}) {
        const double time = (fresh->duration() + fresh->items()[n].start + offset).count();
        REQUIRE(widest_gap(world_at(*edited, time), world_at(*fresh, time)) < 1e-4F);
      }
    }
  }
}

TEST_CASE("an edit to one item makes only the parts that touch it") {
  const auto capture = real_capture("01_01");
  Playlist playlist{.loop = true};
  for (int n = 0; n < 100; ++n) playlist.items.push_back({.in = 0.2_s * n + 0.5_s, .out = 0.2_s * n + 2_s});
  const auto before = compile(capture, playlist);
  CHECK(before->parts_made() == 400);  // A cut, and the turn, the cost and the seam that lead into it.

  playlist.items[40].in = 3.33_s;
  CHECK(compile(capture, playlist, {}, before.get())->parts_made() == 7);
}

TEST_CASE("a compile stops when it is asked to") {
  const auto capture = glider();
  const std::vector takes{std::make_shared<const Take>(make_take(capture, *capture->rig, false))};
  std::stop_source stop;
  stop.request_stop();
  CHECK_THROWS_AS(Timeline(capture->rig, {{Item()}}, takes, nullptr, stop.get_token()), Cancelled);
}

}  // namespace
}  // namespace mocapd::testing
