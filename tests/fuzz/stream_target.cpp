#include "stream/requests.hpp"
#include "support/error.hpp"
#include "targets.hpp"
#include "tests/support/fake_clock.hpp"

namespace mocapd {
namespace {

void check_sound(Bytes message) {
  flatbuffers::Verifier verifier(message.data(), message.size());
  insist(wire::VerifySizePrefixedMessageBuffer(verifier), "what the server sends verifies");
}

/// Checks what it is given, and keeps nothing.
class CheckingOutlet : public Outlet {
 public:
  CheckingOutlet() : Outlet(Transport::Udp, "") {}

  bool takes_datagrams() const override { return true; }

  void send(const Feeds& feeds, const Sending& /*sending*/) override {
    for (const std::shared_ptr<Feed>& feed : feeds) {
      const View& view = *feed->view;
      check_sound(view.description());
      check_sound(view.frame());
      insist(view.frame().size() <= view.most_frame_bytes(), "a frame fits the room that was made for it");
    }
  }
};

Program one_figure() {
  Clip clip;
  for (const char* name : {"Hips", "Chest", "Head"}) {
    clip.skeleton.joints.push_back({name, clip.skeleton.size() - 1, kUp, std::nullopt, {Channel::Zrotation}});
  }
  clip.tracks = Tracks(clip.skeleton, 1);
  clip.tracks.write(0, rest_pose(clip.skeleton));
  const auto rig = make_capture("figure", std::move(clip), 0, HumanoidMap()).rig;
  return Program(Playback::unattended(
      std::make_shared<Timeline>(rig, Playlist(), std::span<const std::shared_ptr<const Take>>()), {}, TickRate(60)));
}

void put_on_air(Broadcaster& broadcaster) {
  static const auto program = std::make_shared<const Program>(one_figure());
  const auto plan = std::make_shared<TickPlan>();
  plan->steps[0].programs.by_id.set(1, program);
  const auto body = std::make_shared<const Body>(Body{"figure", program->rig, program->rig->skeleton});
  Broadcaster::Publication publication(broadcaster);
  publication.prepare(plan, std::make_shared<const Roster>(Roster{{1, "ada", body}}));
  insist(publication.try_publish(0), "tick 0 is open");
}

}  // namespace

void fuzz_stream(const Source& source) {
  const std::vector<std::uint8_t> bytes(source.text.begin(), source.text.end());
  const wire::Message* message = verified_message(bytes);
  if (message == nullptr) throw InputError(Fault::BadFile, "it is no message");

  testing::FakeClock clock;
  Broadcaster broadcaster(StageConfig(), &clock);
  put_on_air(broadcaster);
  const SubscriberId id = broadcaster.subscriptions()->add(std::make_shared<CheckingOutlet>());
  broadcaster.subscriptions()->subscribe(id, Subscription());  // For the requests that change one.
  cookie_of(*message);
  answer(*message, {broadcaster}, id, [](const std::vector<std::uint8_t>& reply) {
    check_sound(reply);
    insist(reply.size() <= 512, "a reply fits the smallest datagram");
  });
  broadcaster.route_changes();
  broadcaster.step_tick();
}

}  // namespace mocapd
