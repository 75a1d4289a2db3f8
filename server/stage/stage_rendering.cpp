#include "stage/stage_rendering.hpp"

#include <algorithm>

#include "program/evaluation.hpp"
#include "stage/rendering.hpp"
#include "stage/replayed_walks.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

constexpr Seconds kUsualWander = 60_s;  ///< Of a render, since wandering has no end.

/// What moves one character through a show. One that leaves and comes back with the same body is the same.
class Appearances {
 public:
  explicit Appearances(const Character& first) : name_(first.name), body_(first.body) {}

  const std::string& name() const { return name_; }
  bool is(const Character& character) const {
    return character.name == name_ && character.body->rig == body_->rig &&
           character.body->skeleton.names() == body_->skeleton.names();
  }

  /// It is given the cast from each time on, in order.
  void follow(FineTick time, const Cast& cast) {
    const Character* character = cast.named(name_);
    const bool is_on = character != nullptr && character->program && is(*character);
    const bool was_on = !spans_.empty() && !spans_.back().until;
    // Whoever it aims at may have changed, though it has not.
    if (was_on && is_on && spans_.back().program == character->program && character->aims().empty()) return;
    if (was_on) spans_.back().until = time;
    if (!is_on) return;
    is_always_on_ = is_always_on_ && (was_on || time == 0);
    spans_.push_back({time, character->program, cast.programs()});
    body_ = with_channels_of(body_, character->body);
    signals_.merge(signals_of(*character));
  }

  CharacterPerformance perform(const std::shared_ptr<const PlayedStage>& played, TickRate rate, Seconds length) const {
    Performance performance = mocapd::perform(*spans_.front().program, body_->skeleton, rate, length);
    performance.make_frame = [spans = spans_, figure = std::make_shared<Figure>(body_->skeleton),
                              walks = std::make_shared<ReplayedWalks>(played)](std::size_t tick,
                                                                               PerformedFrame& frame) {
      const FineTick now = static_cast<Tick>(tick);
      const Span& span = *std::prev(std::ranges::upper_bound(spans.begin() + 1, spans.end(), now, {}, &Span::from));
      const FineTick time = std::clamp(now, span.from, span.until.value_or(std::max(now, span.from)));
      evaluate(*span.program, {time, &span.others, std::nullopt, walks.get()}, *figure);
      copy_to_frame(*figure, frame);
    };
    return {name_, std::move(performance), is_always_on_ && !spans_.back().until, signals_};
  }

 private:
  struct Span {
    FineTick from;
    std::shared_ptr<const Program> program;
    Programs others;
    std::optional<FineTick> until;
  };

  std::string name_;
  std::shared_ptr<const Body> body_;  ///< With every channel that it needs.
  std::vector<Span> spans_;
  bool is_always_on_ = true;
  std::set<std::string> signals_;
};

/// Until its playlist has ended its pass, and each gesture has gone.
Seconds time_left_for(const Program& program, FineTick time) {
  Seconds of_gestures{};
  Seconds waiting{};
  for (const Layer& layer : program.layers) {
    if (layer.leaving || !layer.settings->ends_by_itself() || layer.clip->clock.is_paused) continue;
    const LayerClock& clock = layer.clip->clock;
    const Seconds left = (layer.clip->timeline->duration() - clock.at(time, program.base.rate())) / clock.speed;
    of_gestures = std::max(of_gestures, left);
    if (layer.takeover) waiting = std::max(waiting, left);
  }
  return std::max(of_gestures, waiting + program.base.time_left_at(time));
}

Seconds length_of(const CueChain& script, TickRate rate) {
  const FineTick last = script.cues().empty() ? 0 : script.cues().back().time;
  const Cast& cast = script.cast_at(last);
  Seconds left = rate.seconds_in(1);  // So that the last cue has a frame.
  for (const CharacterId id : cast.ids()) {
    if (cast[id].program)
      left = std::max(left, cast[id].program->wander ? kUsualWander : time_left_for(*cast[id].program, last));
  }
  return rate.seconds_in(last) + left;
}

Seconds pass_of(const Character& character) {
  return character.program->wander ? kUsualWander : character.playback().timeline().duration();
}

/// Each from its start, with every `until_next` item played once.
Cast unattended(const Cast& cast, TickRate rate, const std::function<bool(const Character&)>& is_needed) {
  Cast all;
  for (const CharacterId id : cast.ids()) {
    if (!cast[id].program || !is_needed(cast[id])) continue;
    const auto character = std::make_shared<Character>(cast[id]);
    const std::shared_ptr<const Timeline> timeline = character->playback().shared_timeline();
    character->start(Playback::unattended(timeline, character->home_for(*timeline), rate), 0);
    all.put(character);
  }
  return all;
}

/// Of the character named `only`, or else of every one.
std::vector<CharacterPerformance> perform_played(const std::shared_ptr<const PlayedStage>& played, TickRate rate,
                                                 Seconds length, const std::optional<std::string>& only = {}) {
  std::vector<Appearances> all;
  Cast before;
  for (const auto& [time, cast] : played->steps) {
    std::vector<CharacterId> changed = cast.differences(before);
    if (before.empty()) changed.assign(cast.ids().begin(), cast.ids().end());
    for (const CharacterId id : changed) {
      const Cast::Pointer character = cast.find(id);
      if (!character || !character->program || character->name != only.value_or(character->name)) continue;
      const auto is_known = [&](const Appearances& known) { return known.is(*character); };
      if (std::ranges::none_of(all, is_known)) all.emplace_back(*character);
    }
    for (Appearances& appearances : all) appearances.follow(time, cast);
    before = cast;
  }
  std::vector<CharacterPerformance> parts;
  parts.reserve(all.size());
  for (const Appearances& appearances : all) parts.push_back(appearances.perform(played, rate, length));
  return parts;
}

}  // namespace

Performance perform_playlist(const Character& character, const Cast& cast, TickRate rate, std::optional<Seconds> length,
                             const std::stop_token& stop) {
  const auto is_shown = [&](const Character& other) {
    const auto is_at_it = [&](const Aim& aim) { return aim.settings.at.character == other.name; };
    return other.id == character.id || std::ranges::any_of(character.aims(), is_at_it);
  };
  // Where a wanderer goes depends on everyone.
  const bool shows_wanderer = std::ranges::any_of(
      cast.ids(), [&](CharacterId id) { return cast[id].program && cast[id].program->wander && is_shown(cast[id]); });
  const Cast needed = unattended(cast, rate, [&](const Character& other) { return shows_wanderer || is_shown(other); });
  const Seconds seconds = length.value_or(pass_of(character));
  return perform_played(play_stage(needed, nullptr, rate, seconds, stop), rate, seconds, character.name)[0].performance;
}

std::set<std::string> signals_of(const Character& character) {
  std::set<std::string> signals;
  for (const Layer& layer : character.layers()) {
    if (layer.settings->is_live()) signals.insert("the input " + in_quotes(layer.settings->input));
  }
  for (const Aim& aim : character.aims()) {
    if (!aim.settings.at.target.empty()) signals.insert("the target " + in_quotes(aim.settings.at.target));
  }
  return signals;
}

std::vector<CharacterPerformance> perform_stage(const StageState& opening, TickRate rate,
                                                std::optional<Seconds> length) {
  if (opening.show) {
    const CueChain& script = *opening.show->script;
    const Seconds seconds = length ? *length : length_of(script, rate);
    return perform_played(play_stage(script.start(), &script, rate, seconds), rate, seconds);
  }
  const Cast cast = unattended(opening.cast, rate, [](const Character&) { return true; });
  Seconds longest{};
  for (const CharacterId id : cast.ids()) longest = std::max(longest, pass_of(cast[id]));
  return perform_played(play_stage(cast, nullptr, rate, length.value_or(longest)), rate, length.value_or(longest));
}

}  // namespace mocapd
