#include <algorithm>

#include <fmt/format.h>

#include "control/method.hpp"
#include "control/openrpc.hpp"
#include "control/reports.hpp"
#include "control/show_report.hpp"
#include "support/encoding.hpp"
#include "trim.hpp"

namespace mocapd {
namespace {

std::string run_id_of(const Show& show) { return fmt::format("{:016x}", show.broadcaster.context().run_id); }

OrderedJson hello(Session& session, const Field& parameters) {
  session.give_token(parameters["token"] ? parameters["token"].text() : "");
  return {{"name", "mocapd"}, {"version", MOCAPD_VERSION}, {"run_id", run_id_of(session.show())}};
}

OrderedJson folders_of(const StageConfig& config, const LibraryConfig& library) {
  const auto absolute = [](const std::optional<std::filesystem::path>& path) {
    return path ? OrderedJson(std::filesystem::absolute(*path).lexically_normal().string()) : OrderedJson();
  };
  OrderedJson clips = OrderedJson::array();
  for (const std::filesystem::path& folder : library.folders) clips.push_back(absolute(folder));
  return {{"library", std::move(clips)},
          {"uploads", absolute(library.uploads)},
          {"state", absolute(config.state_dir)},
          {"playlists", absolute(config.playlists_dir)},
          {"recordings", absolute(config.recordings_dir)}};
}

OrderedJson status(Session& session, const Field&) {
  Show& show = session.show();
  const TickStats& stats = show.broadcaster.stats();
  const Tick tick = show.editor.now();
  const std::shared_ptr<const Plan> plan = show.editor.plan();
  const auto in_microseconds = [](std::chrono::nanoseconds time) { return static_cast<double>(time.count()) / 1000; };
  const auto subscribers = std::ranges::count_if(show.broadcaster.subscriptions()->members(),
                                                 [](const auto& entry) { return entry.second.is_subscriber(); });
  OrderedJson recordings = OrderedJson::array();
  for (const RecordingStatus& recording : show.recorder.list()) {
    recordings.push_back({{"character", recording.character}, {"name", recording.name}, {"frames", recording.frames}});
  }
  const std::shared_ptr<const Library> library = show.editor.library();
  OrderedJson gaits = OrderedJson::array();
  for (const auto& [name, gait] : library->config().gaits) gaits.push_back(name);
  const auto [shown_tick, state] = show.editor.state();
  OrderedJson json = {{"version", MOCAPD_VERSION},
                      {"run_id", run_id_of(show)},
                      {"tick", tick},
                      {"tick_rate", show.config().tick_rate},
                      {"late_ticks", std::uint64_t{stats.late_ticks}},
                      {"lateness_us",
                       {{"p50", in_microseconds(stats.lateness.percentile(0.5))},
                        {"p99", in_microseconds(stats.lateness.percentile(0.99))},
                        {"max", in_microseconds(stats.lateness.longest())}}},
                      {"subscribers", subscribers},
                      {"dropped_frames", stats.dropped_frames()},
                      {"scheduled", plan->schedule.size() - plan->count_until(tick)},
                      {"recordings", std::move(recordings)},
                      {"saved", show.editor.is_saved()},
                      {"folders", folders_of(show.config(), library->config())},
                      {"gaits", std::move(gaits)},
                      {"characters", report(status_of(state.at(shown_tick)))}};
  if (const Shard& shard = show.config().shard; !shard.is_whole()) json["shard"] = shard.text();
  if (state.show) json["show"] = report(show, *state.show, shown_tick);
  return json;
}

OrderedJson list_subscribers(Session& session, const Field&) {
  const std::vector<SubscriberStatus> subscribers = status_of(session.show().broadcaster.subscriptions()->members());
  return {{"subscribers", report(subscribers)}};
}

OrderedJson decode_file(Session&, const Field& parameters) {
  const std::string text = decode_text(parameters["base64"].base64());
  // The last line keeps its end, since the text may be shown in an editor.
  return {{"text", text.substr(0, text.find_first_not_of(" \t\r\n", without_padding(text).size()))}};
}

OrderedJson discover(Session&, const Field&) { return openrpc_document(); }
OrderedJson subscribe_to_events(Session& session, const Field&) { return session.subscribe(); }

OrderedJson unsubscribe_from_events(Session& session, const Field&) {
  session.unsubscribe();
  return OrderedJson::object();
}

}  // namespace

std::vector<Method> server_methods() {
  constexpr Slot kVersion{"version", "string", "Of the server.", true};
  constexpr Slot kRunId{"run_id", "string", "The stream's, in hexadecimal. It changes at each start.", true};
  constexpr Slot kCharacters{"characters", "object[]", "As character.list gives them.", true};
  return {
      {"server.hello",
       "Gives the token, where the server has one.",
       hello,
       {{"token", "string", "From control.token_file or MOCAPD_CONTROL_TOKEN."}},
       {{"name", "string", "Always mocapd.", true}, kVersion, kRunId}},
      {"server.status",
       "Tells how the tick, the subscribers and the characters are doing.",
       status,
       {},
       {kVersion,
        kRunId,
        {"tick", "integer", "The latest that was sent.", true},
        {"tick_rate", "number", "Ticks a second.", true},
        {"late_ticks", "integer", "Skipped because the server stalled.", true},
        {"lateness_us", "object", "p50, p99 and max of the time from a deadline to the first send.", true},
        {"subscribers", "integer", "How many there are.", true},
        {"dropped_frames", "integer", "Those that subscribers were too slow to take.", true},
        {"scheduled", "integer", "How many changes wait for their ticks.", true},
        {"recordings", "object[]", "Each with character, name and frames.", true},
        {"saved", "boolean", "False if there is no state_dir, or the state cannot be written.", true},
        {"folders", "object", "The library's list of them, and uploads, state, playlists and recordings or null.",
         true},
        {"gaits", "string[]", "The names of the stage's gaits.", true},
        kCharacters,
        {"shard", "string", "Its part, such as 2/4, if several servers share its stage."},
        {"show", "object", "If the stage has one: what show.get gives, but for the cues."}}},
      {"subscriber.list",
       "Lists the subscribers.",
       list_subscribers,
       {},
       {{"subscribers", "object[]",
         "Each with id, transport, address, format, characters, frames, dropped_frames and any vicinity.", true}}},
      {"text.decode",
       "Turns a text file's bytes into text, just as the server reads its own files.",
       decode_file,
       {{"base64", "string", "The file's bytes, in base64.", true}},
       {{"text", "string", "The text, with no byte order mark, and no Ctrl-Z or zeros at its end.", true}}},
      {"rpc.discover",
       "Returns this document.",
       discover,
       {},
       {{"openrpc", "string", "The version of OpenRPC.", true}}},
      {"events.subscribe",
       "Returns a snapshot, and then sends each event as the notification `event`.",
       subscribe_to_events,
       {},
       {{"seq", "integer", "The number of the last event before the snapshot.", true},
        {"tick", "integer", "Of the snapshot.", true},
        kCharacters,
        {"subscribers", "object[]", "As subscriber.list gives them.", true}}},
      {"events.unsubscribe", "Stops the events.", unsubscribe_from_events},
  };
}

}  // namespace mocapd
