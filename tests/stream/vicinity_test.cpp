#include <numeric>
#include <set>

#include "tests/support/catch.hpp"
#include "tests/support/stepped_show.hpp"

namespace mocapd::testing {
namespace {

using Ids = std::vector<CharacterId>;

/// Five paused figures, at x = 0, 10, 20, 30 and 40, and one subscriber.
class FiguresInARow {
 public:
  explicit FiguresInARow(const ViewOptions& options, bool over_udp = false)
      : receiver(show.subscribe({.options = options}, over_udp)) {
    show.make([](Draft& draft) {
      for (const CharacterId id : draft.cast().ids()) {
        draft.change_playback(id, paused_now);
        draft.place(id, 10.0 * (id - 1), 0, 0);
      }
    });
  }

  void look_from(const std::optional<Vicinity>& vicinity) {
    show.show().broadcaster.subscriptions()->set_vicinity(receiver.id, vicinity);
  }

  /// Plays so many ticks, and gives who has a frame on the last.
  Ids seen_after(int ticks) {
    described.clear();
    farewelled.clear();
    Ids seen;
    for (int n = 0; n < ticks; ++n) {
      show.play(1);
      seen.clear();
      for (const Message& message : receiver.read()) note(contents(message), seen);
    }
    std::ranges::sort(seen);
    return seen;
  }

  SteppedShow show{{.characters = 5}};
  Receiver& receiver;
  Ids described;
  Ids farewelled;

 private:
  void note(const wire::Message& message, Ids& seen) {
    if (const wire::Frame* frame = message.body_as_Frame()) seen.push_back(frame->character());
    if (const wire::Description* description = message.body_as_Description())
      described.push_back(description->character());
    if (const wire::Farewell* farewell = message.body_as_Farewell()) {
      farewelled.insert(farewelled.end(), farewell->characters()->begin(), farewell->characters()->end());
    }
  }
};

constexpr int kLongEnough = 10;  ///< Ticks. A vicinity is looked at every 6.

TEST_CASE("a moving vicinity gets a description of each character that comes, and a farewell of each that goes") {
  FiguresInARow row({Format::World});
  row.look_from(Vicinity{{5, 100, 0}, 6});
  CHECK(row.seen_after(kLongEnough) == Ids{1, 2});

  row.look_from(Vicinity{{15, 0, 0}, 6});
  CHECK(row.seen_after(kLongEnough) == Ids{2, 3});
  CHECK(row.described == Ids{3});
  CHECK(row.farewelled == Ids{1});

  row.look_from(std::nullopt);
  CHECK(row.seen_after(kLongEnough) == Ids{1, 2, 3, 4, 5});
  CHECK(row.described == Ids{1, 4, 5});
  CHECK(row.farewelled.empty());
}

TEST_CASE("a character comes in at the radius, and goes out only a twentieth beyond it") {
  FiguresInARow row({Format::World});
  const auto seen_from = [&](double x) {
    row.look_from(Vicinity{{x, 0, 0}, 20});
    return row.seen_after(kLongEnough);
  };
  CHECK(seen_from(-22).empty());
  CHECK(seen_from(-20.1).empty());
  CHECK(seen_from(-19.9) == Ids{1});
  CHECK(seen_from(-20.9) == Ids{1});
  CHECK(seen_from(-21.1).empty());
}

TEST_CASE("a vicinity is in the subscription's own axes and units") {
  // Unreal's axes take (30, 0, 0) to (0, -30, 0), and have Z up.
  FiguresInARow row({.format = Format::World, .axes = Axes::Unreal, .metres_per_unit = 0.01});
  row.look_from(Vicinity{{0, -3000, 5000}, 200});
  CHECK(row.seen_after(kLongEnough) == Ids{4});
}

TEST_CASE("a character that is put in a vicinity from far away is found at the next look") {
  FiguresInARow row({Format::World});
  row.look_from(Vicinity{{0, 0, 0}, 2});
  CHECK(row.seen_after(kLongEnough) == Ids{1});
  row.show.make([](Draft& draft) { draft.place(5, 1, 0, 0); });
  CHECK(row.seen_after(kLongEnough) == Ids{1, 5});
}

TEST_CASE("a character that walks into a vicinity is found") {
  FiguresInARow row({Format::World});
  row.look_from(Vicinity{{0, 0, 54}, 1});
  row.show.make([](Draft& draft) {
    draft.steer_to(draft.create({.name = "walker", .place = Place{0, 50, 0}, .gait = "walker"}), {.to = {{0, 54}}});
  });
  CHECK(row.seen_after(60).empty());
  CHECK(row.seen_after(600) == Ids{6});
}

TEST_CASE("a vicinity that moves on faster than its views are made still gets them") {
  SteppedShow show({.characters = 200});
  Broadcaster& broadcaster = show.show().broadcaster;
  const std::unique_ptr<Receiver> receiver = connect_subscriber(broadcaster, {});
  broadcaster.subscriptions()->set_vicinity(receiver->id, Vicinity());
  for (CharacterId first = 100; first > 94; --first) {  // Each round makes some of the views for a hundred.
    Ids nearby(100);
    std::iota(nearby.begin(), nearby.end(), first % 2 == 0 ? first : 100 - first);
    broadcaster.subscriptions()->set_nearby(receiver->id, std::make_shared<const Ids>(nearby));
    broadcaster.route_changes();
    show.tick();
  }
  CHECK_FALSE(receiver->read().empty());
}

TEST_CASE("over UDP a farewell from a vicinity is said three times") {
  FiguresInARow row({.format = Format::Local, .joints = {"Hips"}}, true);
  row.look_from(Vicinity{{5, 0, 0}, 6});
  row.seen_after(40);
  row.look_from(Vicinity{{0, 0, 0}, 6});
  CHECK(row.seen_after(60) == Ids{1});
  CHECK(row.farewelled == Ids{2, 2, 2});
}

TEST_CASE("a reader that has stalled is still told of every character that has left") {
  FiguresInARow row({Format::World});
  row.look_from(Vicinity{{0, 0, 0}, 1});
  row.seen_after(kLongEnough);
  for (int n = 0; n < 60; ++n) {  // Far more farewells than there is room for replies.
    row.look_from(Vicinity{{10.0 * (n % 4), 0, 0}, 1});
    row.show.play(kLongEnough);
  }
  row.look_from(Vicinity{{40, 0, 0}, 1});
  row.show.play(kLongEnough);
  row.receiver.read();
  CHECK(row.seen_after(kLongEnough) == Ids{5});
  CHECK(std::set(row.farewelled.begin(), row.farewelled.end()) == std::set<CharacterId>{1, 2, 3, 4});
}

}  // namespace
}  // namespace mocapd::testing
