#include "control/methods.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "stage/playlist_json.hpp"
#include "stage/resequence.hpp"
#include "stream/broadcaster.hpp"
#include "support/log.hpp"
#include "support/secret.hpp"

namespace mocapd {
namespace {

constexpr std::uint64_t kMostExactInteger = std::uint64_t{1} << 53U;

std::string run_id_of(const Session& session) { return fmt::format("{:016x}", session.broadcaster.context().run_id); }

std::size_t one_character(const Session& session, const Field& parameters) {
  const Field name = parameters["character"];
  const std::optional<std::string> given = name ? std::optional(name.text()) : std::nullopt;
  return under_path(name.path(), [&] { return find_character_or_only(session.broadcaster.cast(), given); });
}

OrderedJson hello(Session& session, const Field& parameters) {
  const std::string given = parameters["token"] ? parameters["token"].text() : "";
  session.has_given_token = session.token && secrets_match(given, *session.token);
  if (session.token && !session.has_given_token) throw MethodError::unauthorized("the token is wrong");
  return {{"name", "mocapd"}, {"version", MOCAPD_VERSION}, {"run_id", run_id_of(session)}};
}

OrderedJson describe(const Character& character, Tick tick) {
  OrderedJson json = {{"name", character.name}, {"id", character.id}, {"rig", nullptr},
                      {"state", "finished"},    {"playhead", 0.0},    {"pass", 0},
                      {"duration", 0.0},        {"item", nullptr},    {"revision", character.playlist_revision}};
  if (!character.playback) return json;
  constexpr std::array kStates = {"playing", "paused", "finished"};
  const Timeline& timeline = character.playback->timeline();
  const Moment moment = character.playback->moment_at(tick);
  json["rig"] = character.body->rig_name;
  json["state"] = kStates[static_cast<std::size_t>(character.playback->state_at(moment))];
  json["playhead"] = moment.playhead;
  json["pass"] = moment.pass;
  json["duration"] = timeline.duration();
  if (const ItemId item = timeline.item_at(moment); item != 0) json["item"] = item;
  return json;
}

OrderedJson status(Session& session, const Field&) {
  const TickStats& stats = session.broadcaster.stats();
  const Tick tick = stats.last_sent;
  const auto microseconds = [](std::chrono::nanoseconds time) { return static_cast<double>(time.count()) / 1000; };
  OrderedJson characters = OrderedJson::array();
  for (const auto& character : session.broadcaster.cast()) characters.push_back(describe(*character, tick));
  return {{"version", MOCAPD_VERSION},
          {"run_id", run_id_of(session)},
          {"tick", tick},
          {"tick_rate", session.stage.rate().hertz()},
          {"late_ticks", stats.late_ticks.load()},
          {"lateness_us",
           {{"p50", microseconds(stats.lateness.percentile(0.5))},
            {"p99", microseconds(stats.lateness.percentile(0.99))},
            {"max", microseconds(stats.lateness.longest())}}},
          {"subscribers", session.broadcaster.audience().subscribers()},
          {"dropped_frames", stats.dropped_frames.load()},
          {"characters", std::move(characters)}};
}

OrderedJson list_clips(Session& session, const Field&) {
  OrderedJson clips = OrderedJson::array();
  OrderedJson skipped = OrderedJson::array();
  for (const LibraryClip& entry : session.stage.library().clips()) {
    if (!entry.capture) {
      skipped.push_back({{"file", entry.file}, {"error", entry.error}});
      continue;
    }
    const Clip& clip = entry.capture->clip;
    clips.push_back({{"name", entry.name},
                     {"file", entry.file},
                     {"format", entry.format},
                     {"joints", clip.skeleton.size()},
                     {"frames", clip.frames()},
                     {"rate", clip.rate},
                     {"duration", clip.duration()},
                     {"metres_per_unit", entry.survey.metres_per_unit},
                     {"warnings", entry.warnings}});
  }
  return {{"clips", std::move(clips)}, {"skipped", std::move(skipped)}};
}

OrderedJson get_playlist(Session& session, const Field& parameters) {
  const Character& character = *session.broadcaster.cast()[one_character(session, parameters)];
  OrderedJson json = {{"character", character.name}, {"revision", character.playlist_revision}};
  json.update(to_json(*character.playlist, character.playback ? &character.playback->timeline() : nullptr));
  return json;
}

std::vector<Item> requested_items(const Library& library, const Field& parameters) {
  const Field clip_name = parameters["clip"];
  const Field sequence = parameters["sequence_text"];
  if (!clip_name && !sequence) return read_items(parameters["items"]);
  if (parameters["items"]) parameters["items"].fail(R"(give either "items", or a "clip" and its "sequence_text")");
  const LibraryClip& clip = *under_path(clip_name.path(), [&, name = clip_name.text()] { return &library.find(name); });
  if (!sequence) return {Item{.clip = clip.name}};
  const std::string text = sequence.text();
  std::string storage;
  return under_path(sequence.path(), [&] {
    return resequence({"sequence", decode_text(text, storage)}, clip.capture, clip.name);
  });
}

OrderedJson set_playlist(Session& session, const Field& parameters) {
  const std::size_t index = one_character(session, parameters);
  const std::shared_ptr<const Character> character = session.broadcaster.cast()[index];
  if (const Field expected = parameters["if_revision"]) {
    const std::uint64_t revision = expected.whole_number(0, kMostExactInteger);
    if (revision != character->playlist_revision) throw MethodError::stale(revision, character->playlist_revision);
  }
  Playlist playlist{requested_items(session.stage.library(), parameters), character->playlist->loop};
  read_playlist_options(parameters, playlist);
  const Programme programme = session.stage.compile(*character, std::move(playlist));

  const Tick tick = session.broadcaster.change([&](Cast& cast, Tick from) {
    cast[index] = std::make_shared<Character>(character->with_programme(programme, session.stage.rate(), from));
  });
  log::info("{} has a new playlist of {:.6g} s from tick {}", character->name, programme.timeline->duration(), tick);
  return {{"tick", tick}, {"revision", session.broadcaster.cast()[index]->playlist_revision}};
}

/// Applies `change` to the named character's playback, or to everyone's on the same tick.
OrderedJson transport(Session& session, const Field& parameters,
                      const std::function<Playback(const Playback&, Tick)>& change) {
  const std::optional<std::size_t> only =
      parameters["character"] ? std::optional(one_character(session, parameters)) : std::nullopt;
  if (only && !session.broadcaster.cast()[*only]->playback) parameters["character"].fail("has no playlist yet");
  const Tick tick = session.broadcaster.change([&](Cast& cast, Tick from) {
    for (std::size_t index = 0; index < cast.size(); ++index) {
      if (!cast[index]->playback || index != only.value_or(index)) continue;
      auto changed = std::make_shared<Character>(*cast[index]);
      try {
        changed->playback = change(*changed->playback, from);
      } catch (const InputError& error) {
        throw InputError(error.fault(), fmt::format("for {}, {}", changed->name, error.reason()), error.path());
      }
      cast[index] = std::move(changed);
    }
  });
  return {{"tick", tick}};
}

OrderedJson play(Session& session, const Field& parameters) {
  return transport(session, parameters, &Playback::played);
}
OrderedJson pause(Session& session, const Field& parameters) {
  return transport(session, parameters, &Playback::paused);
}
OrderedJson stop(Session& session, const Field& parameters) {
  return transport(session, parameters, &Playback::stopped);
}

OrderedJson seek(Session& session, const Field& parameters) {
  const double time = parameters["time"].number(-1e15, 1e15);  // Each playlist gives the real range.
  return transport(session, parameters,
                   [&](const Playback& playback, Tick tick) { return playback.sought(tick, time); });
}

}  // namespace

MethodError MethodError::stale(std::uint64_t wanted, std::uint64_t current) {
  MethodError error(-32001, "stale_revision",
                    fmt::format("the playlist is at revision {} and not {}", current, wanted));
  error.revision = current;
  return error;
}

std::span<const Method> methods() {
  static const std::vector<Method> table = {
      {.name = "server.hello", .parameters = {"token"}, .run = hello, .needs_token = false},
      {"server.status", {}, status},
      {"clip.list", {}, list_clips},
      {"playlist.get", {"character"}, get_playlist},
      {"playlist.set",
       {"character", "items", "clip", "sequence_text", "loop", "in_place", "within", "if_revision"},
       set_playlist},
      {"transport.play", {"character"}, play},
      {"transport.pause", {"character"}, pause},
      {"transport.stop", {"character"}, stop},
      {"transport.seek", {"character", "time"}, seek},
  };
  return table;
}

}  // namespace mocapd
