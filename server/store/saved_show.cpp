#include "store/saved_show.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "config/cue_json.hpp"
#include "stage/played_stage.hpp"
#include "store/restore.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

OrderedJson written(const std::shared_ptr<const CueSheet>& sheet) {
  OrderedJson list = sheet ? OrderedJson::array() : OrderedJson();
  for (const CueSettings& cue : sheet ? *sheet : CueSheet()) list.push_back(to_saved_json(cue));
  return list;
}

void note_cues(const CueList* before, const CueList& after, OrderedJson& patch) {
  if (before != nullptr && before->has_same_cues(after)) return;
  OrderedJson& list = patch["cues"] = OrderedJson::array();
  for (const CueList::Entry& entry : after.entries()) {
    const CueSettings& cue = entry.cue->settings();
    list.push_back({{"cue", to_saved_json(cue)}});
    if (cue.playlists) list.back()["playlists"] = *cue.playlists;
  }
}

void note_firings(const CueList* before, const CueList& after, TickRate rate, OrderedJson& patch) {
  std::map<std::string_view, std::array<std::optional<Firing>, 2>> firings;
  const auto gather = [&](const CueList& cues, std::size_t side) {
    for (const auto& [cue, firing] : cues.entries()) {
      if (firing) firings[cue->name()].at(side) = firing;
    }
  };
  if (before != nullptr) gather(*before, 0);
  gather(after, 1);
  Json changed;  // It finds a key faster than the ordered kind does.
  for (const auto& [name, both] : firings) {
    const std::optional<Firing>& now = both[1];
    if (now == both[0]) continue;
    changed[std::string(name)] =
        now ? Json{{"time", rate.seconds_in(now->time).count()}, {"go", now->go}, {"stands", now->stands}} : Json();
  }
  if (!changed.is_null()) patch["fired"] = changed;
}

void note_improvised(const ShowState* before, const ShowState& after, TickRate rate, OrderedJson& patch) {
  after.improvised.for_each_difference(before ? before->improvised : decltype(after.improvised)(), [&](CharacterId id) {
    OrderedJson& entry = patch["improvised"][std::to_string(id)];
    const auto* found = after.improvised.find(id);
    if (found == nullptr) return;
    // It is a list, since a patch replaces one whole.
    const auto& [time, name, character] = **found;
    entry = OrderedJson::array({rate.seconds_in(time).count(), name});
    if (character) entry.push_back(to_json(saved(*character, 0, time, character->playlist->items), 0));
  });
}

class ShowRestorer {
 public:
  ShowRestorer(const Stage& stage, const SavedState& state, bool& has_lost_some)
      : stage_(stage), state_(state), saved_(*state.show), has_lost_some_(has_lost_some) {}

  StageState run(const Cast& cast, const SavedClock& clock) {
    const Cast opening = rewound(cast, stage_.rate());
    ShowState show(stage_.context(), stage_.library(), opening, cues(), clock_on(clock));
    show.follows_timecode = saved_["chase"].boolean();
    // What was improvised went on from the characters that the stage file had then.
    if (to_json(*state_.stage_file) == to_json(*stage_.characters())) improvise_again(show);
    wander_again(show, opening);
    return {opening, show};
  }

 private:
  FineTick time_in(const Field& field) const {
    return stage_.rate().ticks_in(Seconds(field.number(-kMostSavedSeconds, kMostSavedSeconds)));
  }

  CueSheet sheet() const {
    CueSheet sheet;
    for (const Field& entry : saved_entries(saved_["cues"])) {
      sheet.push_back(cue_fields().read(entry["cue"]));
      if (entry["playlists"]) sheet.back().playlists = std::make_shared<const Json>(entry["playlists"].json());
    }
    const std::shared_ptr<const CueSheet>& of_file = stage_.cues();
    if (!of_file || sheet == *of_file) return of_file ? *of_file : sheet;
    const CueSheet of_file_then = saved_["stage_file"] ? cue_sheet().read(saved_["stage_file"]) : CueSheet();
    if (of_file_then == *of_file) return sheet;
    if (of_file_then != sheet) {
      log::warning("the stage file's cues have changed, so they win over the saved ones");
      has_lost_some_ = true;
    }
    return *of_file;
  }

  CueList cues() const {
    std::vector<InputError> errors;
    std::vector<CueList::Entry> entries =
        CueList({}, stage_.rate()).replaced(sheet(), stage_.context(), errors).entries();
    for (const InputError& error : errors) log::error("a saved cue is left out: {}", error.what());
    has_lost_some_ = has_lost_some_ || !errors.empty();
    for (CueList::Entry& entry : entries) {
      const Field firing = saved_["fired"][entry.cue->name()];
      if (!firing || entry.cue->time()) continue;
      entry.firing = {time_in(firing["time"]), static_cast<std::uint32_t>(firing["go"].whole_number(0, INT32_MAX)),
                      firing["stands"].boolean()};
    }
    return {std::move(entries), stage_.rate()};
  }

  /// One that was running has the time that it would have reached by this run's tick 0.
  ShowClock clock_on(const SavedClock& now) const {
    const Field saved = saved_["clock"];
    ShowClock clock{.speed = saved["speed"].number(Playback::kSlowest, Playback::kFastest),
                    .is_running = saved["running"].boolean(),
                    .is_chasing = saved["chasing"].boolean()};
    const auto tick = static_cast<Tick>(saved["tick"].whole_number(0, kMostExactInteger));
    Seconds since = Seconds(now.epoch - state_.clock.epoch) - TickRate(state_.clock.tick_rate).seconds_in(tick);
    if (!stage_.config().epoch) since = std::max(since, 0_s);  // The machine's clock may have been set back.
    const Seconds time(saved["time"].number(-kMostSavedSeconds, kMostSavedSeconds));
    clock.anchor_time = stage_.rate().ticks_in(time + (clock.is_running ? clock.speed * since : 0_s));
    return clock;
  }

  void improvise_again(ShowState& show) const {
    std::multimap<FineTick, std::vector<Field>> by_time;
    for (const auto& [id, entry] : saved_["improvised"].members()) {
      const std::vector<Field> parts = entry.elements(3);
      if (parts.size() < 2) entry.fail_expecting("a time, a name, and a character unless it was removed");
      by_time.emplace(time_in(parts[0]), parts);
    }
    for (const auto& [time, parts] : by_time) {
      try {
        improvise_again(show, {time, parts[1].text()},
                        parts.size() == 3 ? std::optional(read_saved_character(parts[2], 0)) : std::nullopt);
      } catch (const InputError& error) {
        log::error("{} goes on as the cues have it: {}", in_quotes(parts[1].text()), error.what());
      }
    }
  }

  /// It goes by the name, since a character that a cue creates has another id in each run.
  void improvise_again(ShowState& show, Improvisation change, std::optional<SavedCharacter> saved) const {
    Cast cast = show.remaining->cast_at(change.time);
    const Character* namesake = cast.named(change.name);
    if (namesake == nullptr && !saved) return;
    const CharacterId id = namesake ? namesake->id : saved->id();
    if (saved) {
      saved->ids.characters = {id};
      change.character = resume_character(stage_, *saved, change.time, has_lost_some_);
      cast.replace_namesake(change.character);
    } else {
      cast.remove(id);
    }
    show.go_on_from(cast, change.time);
    show.improvised.set(id, std::make_shared<const Improvisation>(std::move(change)));
  }

  /// No walk of a wanderer is saved, so those that were not improvised with are put where a seek would put them.
  void wander_again(ShowState& show, const Cast& opening) const {
    const FineTick time = std::max(show.clock.time_at(0), show.changed_at);
    const CueChain script(*show.script, opening, show.cues->standing());
    const std::set<CharacterId> unscripted = unscripted_by(script, time, {});
    if (unscripted.empty()) return;
    const auto [played, crowd] = play_until(script, stage_.rate(), time, {});
    Cast cast = show.remaining->cast_at(time);
    for (const CharacterId id : unscripted) {
      if (played.find(id) && cast.find(id) && show.improvised.find(id) == nullptr) cast.put(played.find(id));
    }
    show.go_on_from(cast, time);
    show.crowd = crowd;
  }

  const Stage& stage_;
  const SavedState& state_;
  Field saved_;
  bool& has_lost_some_;
};

}  // namespace

std::optional<OrderedJson> patch_between(const std::optional<LiveShow>& before, const LiveShow& after, TickRate rate) {
  const ShowState* old = before ? &before->state : nullptr;
  const bool has_same_file = before && before->stage_file == after.stage_file;
  const ShowClock& clock = after.state.clock;
  // A clock that is slewed is saved once a minute, so that its drift does not build up.
  const auto minute_of = [&](const ShowClock& of) { return std::floor(rate.seconds_in(of.anchor_tick) / 60_s); };
  if (has_same_file && old->is_same_but_for_slewing(after.state) && minute_of(old->clock) == minute_of(clock)) {
    return std::nullopt;
  }

  OrderedJson patch = {{"clock",
                        {{"tick", clock.anchor_tick},
                         {"time", rate.seconds_in(clock.anchor_time).count()},
                         {"speed", clock.is_chasing ? 1.0 : clock.speed},
                         {"running", clock.is_running},
                         {"chasing", clock.is_chasing}}},
                       {"chase", after.state.follows_timecode}};
  if (!has_same_file) patch["stage_file"] = written(after.stage_file);
  if (old == nullptr || old->cues != after.state.cues) {
    note_cues(old ? old->cues.get() : nullptr, *after.state.cues, patch);
    note_firings(old ? old->cues.get() : nullptr, *after.state.cues, rate, patch);
  }
  note_improvised(old, after.state, rate, patch);
  return patch;
}

StageState restore_show(const Stage& stage, const SavedState& state, const Cast& cast, const SavedClock& clock,
                        bool& has_lost_some) {
  if (!state.show) return stage.opening_with(cast);
  if (!stage.cues() && Field(*state.show)["stage_file"]) {
    log::warning("the stage file no longer has a show, so the saved one is left out");
  } else {
    try {
      return ShowRestorer(stage, state, has_lost_some).run(cast, clock);
    } catch (const InputError& error) {
      log::error("the saved show cannot be used, so it starts as the stage file has it: {}", error.what());
    }
  }
  has_lost_some = true;
  return stage.opening_with(cast);
}

}  // namespace mocapd
