#include <map>

#include <netinet/in.h>

#include "stream/udp_outlet.hpp"
#include "support/descriptor.hpp"
#include "tests/stream/allocation_counter.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/stepped_show.hpp"

namespace mocapd::testing {
namespace {

/// Reads whenever the tick thread sleeps, as a subscriber on another core would.
class EagerReader {
 public:
  EagerReader(SteppedShow& show, const Subscription& subscription)
      : show_(show), receiver_(show.subscribe(subscription)) {
    show.clock.while_asleep = [this] { read(); };
  }

  /// Of the next tick, by character.
  std::map<CharacterId, Message> next_frames() {
    messages_.clear();
    show_.tick();
    read();
    std::map<CharacterId, Message> frames;
    for (Message& message : messages_) {
      if (const wire::Frame* frame = contents(message).body_as_Frame()) frames[frame->character()].swap(message);
    }
    return frames;
  }

 private:
  void read() { std::ranges::move(receiver_.read(), std::back_inserter(messages_)); }

  SteppedShow& show_;
  Receiver& receiver_;
  std::vector<Message> messages_;
};

/// Puts each character at a moment of its own.
void scatter_in_time(SteppedShow& show) {
  show.make([](Draft& draft) {
    for (const CharacterId id : draft.cast().ids()) {
      draft.change_playback(id, [&](const Playback& own, FineTick tick) { return own.sought(tick, id * 0.011_s); });
    }
  });
  show.show().do_chores();
}

TEST_CASE("a crowd on several threads is sent exactly the poses that each character has by itself") {
  constexpr std::size_t kCrowd = 300;
  SteppedShow show({.characters = kCrowd, .threads = 2});
  scatter_in_time(show);
  EagerReader reader(show, {.options = {Format::Local}});
  for (int n = 0; n < 20 && reader.next_frames().size() < kCrowd; ++n) {  // The descriptions come first.
  }

  for (int n = 0; n < 12; ++n) {
    if (n == 4) {
      show.make([](Draft& draft) {
        for (CharacterId id = 1; id <= kCrowd; id += 9) draft.change_playback(id, cut_to_second);
      });
    }
    const std::map<CharacterId, Message> frames = reader.next_frames();
    REQUIRE(frames.size() == kCrowd);
    const Cast cast = show.show().editor.cast();
    Figure figure(cast[1].body->skeleton);
    std::size_t wrong = 0;
    for (const auto& [id, message] : frames) {
      const wire::Frame& frame = *contents(message).body_as_Frame();
      const auto tick = static_cast<Tick>(frame.tick());
      evaluate(*cast[id].program, {tick}, figure);
      std::vector<float> values;
      for (JointIndex joint = 0; joint < figure.pose.size(); ++joint) {
        const auto [p, q] = figure.pose[joint];
        values.insert(values.end(), {p.x, p.y, p.z, q.x, q.y, q.z, q.w});
      }
      const bool is_right = std::equal(values.begin(), values.end(), frame.values()->begin(), frame.values()->end()) &&
                            frame.item() == cast[id].playback().status_at(tick).item->id;
      wrong += is_right ? 0 : 1;
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("a small stage is posed on one thread, and a crowd on as many as it may have") {
  const SteppedShow::Options one_character;
  SteppedShow show(one_character);
  PosingThreads threads(3);
  const auto threads_for = [&](std::size_t characters) {
    return Posing(std::vector(characters, Watched{1, show.show().editor.cast()[1].body->rig}), threads).threads();
  };
  CHECK(threads_for(0) == 1);
  CHECK(threads_for(255) == 1);
  CHECK(threads_for(256) == 2);
  CHECK(threads_for(10'000) == 3);
}

TEST_CASE("the tick thread allocates nothing for a crowd") {
  SteppedShow show({.characters = 260, .threads = 2});
  scatter_in_time(show);
  show.subscribe({.options = {.format = Format::World, .axes = Axes::Unity, .packed_rotations = true}}, true);
  show.subscribe({.options = {Format::Segments}}, true);
  const std::size_t before = allocations_so_far();
  for (int n = 0; n < 20; ++n) show.tick();
  CHECK(allocations_so_far() == before);
  CHECK(show.stats().traffic[static_cast<std::size_t>(Transport::Udp)].frames > 0);
}

TEST_CASE("a reader of a crowd that stalls loses its frames, and makes no tick late") {
  SteppedShow show({.characters = 200});
  show.subscribe({.options = {Format::Local}});
  for (int n = 0; n < 30; ++n) show.tick();
  CHECK(show.stats().late_ticks == 0);
  CHECK(show.stats().lateness.longest() == Clock::Time(0));
  CHECK(show.stats().dropped_frames() + show.stats().traffic[0].frames == 6000);
  CHECK(show.stats().traffic[0].frames < 200);
}

TEST_CASE("characters with equal playlists share a timeline's layout and a body, and keep their own ids") {
  SteppedShow show({.characters = 2});
  const Cast cast = show.show().editor.cast();
  CHECK(cast[1].playback().timeline().layout() == cast[2].playback().timeline().layout());
  CHECK(cast[1].body == cast[2].body);
  CHECK(cast[1].playlist->items[0].id == 1);
  CHECK(cast[2].playlist->items[0].id == 4);
}

TEST_CASE("datagrams that go to the kernel together arrive apart and in order, also where it refuses to cut them") {
  const Descriptor near_end(::socket(AF_INET, SOCK_DGRAM, 0));
  const Descriptor far_end(::socket(AF_INET, SOCK_DGRAM, 0));
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  REQUIRE(::bind(far_end.number(), reinterpret_cast<sockaddr*>(&address), size) == 0);
  ::getsockname(far_end.number(), reinterpret_cast<sockaddr*>(&address), &size);
  const int has_no_checksum = GENERATE(0, 1);  // Linux cuts no run for such a socket.
  ::setsockopt(near_end.number(), SOL_SOCKET, SO_NO_CHECK, &has_no_checksum, sizeof has_no_checksum);

  std::vector<Message> sent;
  sent.reserve(100);
  for (std::uint8_t n = 0; n < 100; ++n) sent.emplace_back(n == 70 || n == 71 ? 200 : 40, n);
  TickStats stats;
  const auto batch = std::make_unique<UdpBatch>(stats);
  const UdpPeer peer(near_end.number(), &address, size);
  UdpOutlet outlet(Transport::Udp, "", peer, nullptr);
  for (const Message& message : sent) batch->add(outlet, peer, std::array{Bytes(message)}, true);
  batch->flush();

  std::vector<Message> received;
  Message room(65536);
  for (ssize_t got = 0; (got = ::recv(far_end.number(), room.data(), room.size(), MSG_DONTWAIT)) > 0;) {
    received.emplace_back(room.begin(), room.begin() + got);
  }
  CHECK(received == sent);
  CHECK(outlet.traffic().frames == 100);
  CHECK(outlet.traffic().bytes == 98 * 40 + 2 * 200);
}

}  // namespace
}  // namespace mocapd::testing
