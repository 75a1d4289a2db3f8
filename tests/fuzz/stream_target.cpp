#include "stream/requests.hpp"
#include "support/error.hpp"
#include "targets.hpp"

namespace mocapd {
namespace {

/// Keeps nothing.
class NullOutlet : public Outlet {
 public:
  NullOutlet() : Outlet(Transport::Udp, "") {}
  bool takes_datagrams() const override { return true; }
  void send(const Feeds& /*feeds*/, const Sending& /*sending*/) override {}
};

std::shared_ptr<const TickPlan> one_figure() {
  Clip clip;
  for (const char* name : {"Hips", "Chest", "Head"}) {
    clip.skeleton.joints.push_back({name, clip.skeleton.size() - 1, kUp, std::nullopt, {Channel::Zrotation}});
  }
  clip.tracks = Tracks(clip.skeleton, 1);
  clip.tracks.write(0, rest_pose(clip.skeleton));
  const auto rig = std::make_shared<const Capture>(make_capture("figure", std::move(clip), 0, HumanoidMap()));
  Character character{1, "ada"};
  character.take_rig("figure", rig);
  character.take_playback({std::make_shared<Timeline>(rig, Playlist(), std::span<const std::shared_ptr<const Take>>()),
                           {},
                           TickRate(60),
                           0,
                           false});
  const Cast cast = {std::make_shared<Character>(character)};
  return std::make_shared<TickPlan>(plan_ticks(std::array{Scene{0, std::make_shared<Cast>(cast)}}));
}

void check_sound(Bytes message) {
  flatbuffers::Verifier verifier(message.data(), message.size());
  insist(wire::VerifySizePrefixedMessageBuffer(verifier), "what the server sends verifies");
}

}  // namespace

void fuzz_stream(const Source& source) {
  static const std::shared_ptr<const TickPlan> tick_plan = one_figure();
  const std::vector<std::uint8_t> bytes(source.text.begin(), source.text.end());
  const wire::Message* message = verified_message(bytes);
  if (message == nullptr) throw InputError(Fault::BadFile, "it is no message");

  Broadcaster broadcaster{StageConfig()};
  broadcaster.subscriptions()->route(tick_plan);
  const SubscriberId id = broadcaster.subscriptions()->admit(std::make_shared<NullOutlet>());
  cookie_of(*message);
  answer(*message, {broadcaster}, id, [](const std::vector<std::uint8_t>& reply) {
    check_sound(reply);
    insist(reply.size() <= 512, "a reply fits the smallest datagram");
  });
  for (const Broadcast broadcast = broadcaster.subscriptions()->route(tick_plan);
       const Routing::Watched& watched : broadcast.routing->watched) {
    watched.workspace->pose(*tick_plan->front().playback_at(0), 0);
    View& view = *watched.encodings.front().view;
    view.prepare(watched.workspace.get(), 0, true);
    check_sound(view.description());
    check_sound(view.frame());
    insist(view.frame().size() <= view.most_frame_bytes(), "a frame fits the room that was made for it");
  }
}

}  // namespace mocapd
