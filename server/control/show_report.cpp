#include "control/show_report.hpp"

#include <algorithm>
#include <unordered_map>

#include "config/cue_json.hpp"
#include "control/reports.hpp"

namespace mocapd {
namespace {

OrderedJson report_timecode(const Show& show, const ShowState& state, Seconds time) {
  const TimecodeConfig* config = show.config().timecode();
  if (config == nullptr) return nullptr;
  OrderedJson json = {{"label", to_string(config->format.label_at(time))}, {"rate", config->format.rate}};
  if (!show.timecode) return json;

  const TimecodeStatus status = show.timecode->status();
  json["source"] = kTimecodeSourceNames.at(static_cast<std::size_t>(*config->source));
  json["state"] = kTimecodeLockNames.at(static_cast<std::size_t>(status.lock));
  json["chase"] = state.follows_timecode;
  json["received"] = status.received ? OrderedJson(to_string(*status.received)) : OrderedJson();
  json["error_ms"] = status.error ? OrderedJson(std::round(status.error->count() * 1e4) / 10) : OrderedJson();
  if (!status.problem.empty()) json["problem"] = status.problem;
  return json;
}

}  // namespace

OrderedJson report(const Show& show, const ShowState& state, Tick tick) {
  const FineTick now = state.clock.time_at(tick);
  const Seconds time = show.broadcaster.context().rate.seconds_in(now);
  const std::optional<std::size_t> waiting = state.cues->next_waiting();
  const auto coming = std::span(state.remaining->cues()).subspan(state.remaining->count_until(now));
  return {{"time", time.count()},
          {"state", name_of_state(state.clock.is_running)},
          {"speed", state.clock.speed},
          {"next", waiting ? OrderedJson(state.cues->entries()[*waiting].cue->name()) : OrderedJson()},
          {"next_timed", coming.empty() ? OrderedJson() : OrderedJson(coming.front().cue->name())},
          {"timecode", report_timecode(show, state, time)}};
}

OrderedJson report_cues(const ShowState& state, Tick tick, TickRate rate, const std::stop_token& stop) {
  std::unordered_map<const Cue*, std::string> errors;
  for (const auto& [cue, error] : state.script->failures(stop)) errors[&cue] = error.what();
  OrderedJson list = OrderedJson::array();
  for (const CueList::Entry& entry : state.cues->entries()) {
    const std::optional<FineTick> time = entry.time();
    OrderedJson json = to_saved_json(entry.cue->settings());
    json["time"] = time ? OrderedJson(rate.seconds_in(*time).count()) : OrderedJson();
    json["expected"] = rate.seconds_in(state.cues->expected_times()[list.size()]).count();
    json["fired"] = time && *time <= state.clock.time_at(tick);
    if (errors.contains(entry.cue.get())) json["error"] = errors[entry.cue.get()];
    list.push_back(std::move(json));
  }
  return list;
}

}  // namespace mocapd
