#include "config/steering_json.hpp"
#include "control/method.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

constexpr double kFastestVelocity = 1000;  ///< Metres a second. A figure goes no faster than its gait can.

OrderedJson steer_to_mark(Draft& draft, const Field& parameters, const SavedPlaylists&) {
  const CharacterId id = one_character(draft.cast(), parameters).id;
  Mark mark{.to = GroundPoint(0)};
  ground_point_fields().read_into(parameters, *mark.to);
  mark_option_fields().read_into(parameters, mark);
  const Seconds duration = draft.steer_to(id, mark);
  return {{"duration", duration.count() / draft[id].playback().speed()}};
}

OrderedJson steer_by_velocity(Session& session, const Field& parameters) {
  Show& show = session.show();
  const Cast cast = show.editor.cast();
  const Character& character = one_character(cast, parameters);
  require_gait(character);
  const GroundPoint velocity(parameters["vx"].number(-kFastestVelocity, kFastestVelocity),
                             parameters["vz"].number(-kFastestVelocity, kFastestVelocity));
  show.steering.set_velocity(character.id, velocity);
  if (character.steering() == Steering::Kind::Move) return {{"tick", show.broadcaster.open_tick()}};

  // Only the first is a change, which has the playlist wait.
  const auto take_over = [&](Draft& draft) { draft.steer_along(one_character(draft.cast(), parameters).id, velocity); };
  const Change change{.edit = [&](StageDraft& stage) { stage.improvise(take_over); },
                      .must_be_saved = false,
                      .stop = session.stop_token()};
  return {{"tick", show.editor.make(change).tick}};
}

OrderedJson release_steering(Draft& draft, const Field& parameters, const SavedPlaylists&) {
  draft.release(one_rigged_character(draft.cast(), parameters).id);
  return OrderedJson::object();
}

OrderedJson start_wandering(Draft& draft, const Field& parameters, const SavedPlaylists&) {
  const CharacterId id = one_character(draft.cast(), parameters).id;
  WanderSettings settings;
  wander_fields().read_into(parameters, settings);
  draft.set_wander(id, settings);
  return OrderedJson::object();
}

OrderedJson stop_wandering(Draft& draft, const Field& parameters, const SavedPlaylists&) {
  const Character& character = one_rigged_character(draft.cast(), parameters);
  if (!character.program->wander) {
    parameters["character"].fail(in_quotes(character.name) + " does not wander", Fault::NotFound);
  }
  draft.set_wander(character.id, std::nullopt);
  return OrderedJson::object();
}

}  // namespace

std::vector<Method> steering_methods() {
  return {
      {"steer.to",
       "Walks to a mark now, in place of the playlist, and stands there.",
       steer_to_mark,
       slots_around(slots_around({kCharacter}, ground_point_fields().keys()), mark_option_fields().keys()),
       {{"duration", "number", "The seconds until it stands there.", true}}},
      {"steer.move",
       "Walks at a velocity, in place of the playlist. It stops 0.5 s after the last call. The velocity is not saved.",
       steer_by_velocity,
       {kCharacter,
        {"vx", "number", "Metres a second along X.", true},
        {"vz", "number", "Metres a second along Z.", true}},
       {{"tick", "integer", "The first that it can change.", true}}},
      {"steer.release",
       "Goes back to the playlist, or to wandering, from where the figure stands.",
       release_steering,
       {kCharacter}},
      {"wander.set", "Has a character wander, in place of its playlist.", start_wandering,
       slots_around({kCharacter}, wander_fields().keys())},
      {"wander.remove", "Goes back to the playlist, from where the figure stands.", stop_wandering, {kCharacter}},
  };
}

}  // namespace mocapd
