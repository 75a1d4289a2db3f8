#include "show/live_steering.hpp"

#include <utility>

#include "steering/walk/walk_maker.hpp"

namespace mocapd {
namespace {

/// An errand has to be made this long before it starts, or its beat is passed over.
constexpr Seconds kLeastNotice = 0.04_s;

constexpr double kLeastChange = 0.03;         ///< Of a velocity, in metres a second, that is worth a new walk.
constexpr Seconds kBetweenWalks = 0.06_s;     ///< At the least, however often the velocity changes.
constexpr Seconds kLeastLeftOfAWalk = 0.8_s;  ///< Its feet are planned best well before it runs out.

}  // namespace

LiveSteering::LiveSteering(StageEditor& editor, Broadcaster& broadcaster, const Targets& targets)
    : editor_(editor),
      broadcaster_(broadcaster),
      targets_(targets),
      rate_(broadcaster.context().rate),
      wandering_(rate_) {
  broadcaster.tapes().add(signal_);
}

void LiveSteering::set_velocity(CharacterId id, const GroundPoint& velocity) {
  const std::scoped_lock lock(mutex_);
  wanted_[id] = {velocity, broadcaster_.clock().now()};
}

bool LiveSteering::look(const std::stop_token& stop) {
  const std::shared_ptr<const Plan> plan = editor_.plan();
  const Tick tick = std::max(broadcaster_.open_tick(), plan->tick);
  const StageState& state = plan->state_at(tick);
  const auto [cast, now] = state.at(tick);
  if (state.show && state.show->crowd != sought_) take_crowd(state.show->crowd);

  // It keeps to every beat while it can, so that a seed gives the same walks as it does in a render.
  const Seconds seconds = rate_.seconds_in(now.time);
  const auto earliest = static_cast<Beat>(std::ceil((seconds + kLeastNotice) / kBeat)) - Crowd::kLead;
  if (beat_ < earliest || beat_ > earliest + 2 * Crowd::kLead) beat_ = std::max<Beat>(earliest, 0);
  follow(cast);

  const std::set<CharacterId> changing = about_to_change(*plan, tick);
  for (auto& [id, steered] : steered_) {
    if (steered.program->base.steering()->kind == Steering::Kind::Move) follow_velocity(id, steered, now.time);
  }
  publish();
  follow_crowd(now.time, changing);
  publish();
  catch_up(changing, now.time, stop);
  signal_->free_unused();
  return !steered_.empty() || !catch_ups_.empty();
}

void LiveSteering::take_crowd(const std::shared_ptr<const CrowdAtSeek>& crowd) {
  sought_ = crowd;
  if (!crowd) return;
  wandering_ = crowd->wandering;
  beat_ = crowd->beat;
  for (const auto& [id, walks] : crowd->walks) steered_[id].walks = walks;
}

void LiveSteering::follow(const Cast& cast) {
  wandering_.follow(cast, beat_);
  for (const CharacterId id : cast.differences(std::exchange(cast_, cast))) {
    const Cast::Pointer character = cast.find(id);
    catch_ups_.erase(id);
    if (const auto when = character ? when_to_catch_up(*character) : std::nullopt) catch_ups_[id] = *when;
    if (!character || !character->program || !character->playback().is_steered_live()) {
      has_news_ = steered_.erase(id) > 0 || has_news_;
      continue;
    }
    Steered& steered = steered_[id];
    const Steering& steering = *character->playback().steering();
    if (steered.walks.steering != steering.id) steered = {.walks = WalkPair::starting(steering)};
    steered.program = character->program;
    has_news_ = true;
  }
  // One may have come with a seek, and gone again since.
  std::erase_if(steered_, [](const auto& entry) { return !entry.second.program; });
}

std::set<CharacterId> LiveSteering::about_to_change(const Plan& plan, Tick tick) const {
  std::set<CharacterId> changing;
  if (steered_.empty()) return changing;
  for (const TimedCast& later : plan.solved_casts()) {
    for (const CharacterId id : later.from > tick ? later.cast.differences(cast_) : std::vector<CharacterId>()) {
      const Program* program = later.cast.programs().find(id);
      if (program == nullptr || !steered_.contains(id)) continue;
      const std::optional<Steering>& steering = program->base.steering();
      const bool is_taken_over = program->base.is_suspended();
      if (is_taken_over || !steering || steering->id != steered_.at(id).walks.steering) changing.insert(id);
    }
  }
  return changing;
}

void LiveSteering::follow_velocity(CharacterId id, Steered& steered, FineTick time) {
  GroundPoint velocity(0);
  {
    const std::scoped_lock lock(mutex_);
    std::erase_if(wanted_,
                  [&](const auto& entry) { return broadcaster_.clock().now() - entry.second.set_at > kLapse; });
    if (wanted_.contains(id)) velocity = wanted_.at(id).velocity;
  }
  const Gait& gait = *cast_[id].gait;
  const Walk& walk = *steered.walks.later;
  // If the open tick is taken before this is published, the new walk has hardly parted from the old by the next.
  const Seconds played = steered.program->base.seconds_at(time) - walk.start;
  const bool has_changed = !steered.velocity || glm::distance(velocity, *steered.velocity) > kLeastChange ||
                           (velocity == GroundPoint(0) && walk.standing == 0_s);
  const bool runs_out = walk.standing == 0_s && walk.take->clip->duration() - played < kLeastLeftOfAWalk;
  if (played < kBetweenWalks || (!has_changed && !runs_out)) return;

  const Seconds start = walk.start + Seconds(std::ceil(played.count() * gait.rate() - 1e-6) / gait.rate());
  Walk next = walk_along(gait, walk.start_at(gait.rig(), start), velocity);
  next.start = start;
  steered.velocity = velocity;
  add_walk(steered, std::move(next));
}

void LiveSteering::follow_crowd(FineTick time, const std::set<CharacterId>& held) {
  for (; time_of_beat(beat_) <= rate_.seconds_in(time); ++beat_) {
    if (!wandering_.has_wanderers()) continue;
    for (const auto& [id, errand] :
         wandering_.decide(beat_, targets_.on_the_ground(), [&](CharacterId key) { return held.contains(key); })) {
      Steered& steered = steered_.at(id);
      add_walk(steered, errand.walk(*cast_[id].gait, *steered.walks.later));
    }
  }
}

void LiveSteering::add_walk(Steered& steered, Walk walk) {
  steered.walks.add(std::move(walk));
  has_news_ = true;
}

void LiveSteering::publish() {
  if (!std::exchange(has_news_, false)) return;
  std::vector<WalkSignal::Entry> entries;
  entries.reserve(steered_.size());
  for (const auto& [id, steered] : steered_) entries.push_back({steered.program->live_walks, steered.walks});
  signal_->publish(entries);
}

void LiveSteering::catch_up(const std::set<CharacterId>& changing, FineTick time, const std::stop_token& stop) {
  std::vector<CharacterId> ids;
  for (const CharacterId id : changing) {
    const Playback& playback = steered_.at(id).program->base;
    if (playback.steering()->walk != steered_.at(id).walks.at(playback.seconds_at(time))) ids.push_back(id);
  }
  for (const auto& [id, when] : catch_ups_) {
    if (when <= time) ids.push_back(id);
  }
  if (ids.empty()) return;
  const auto edit = [&](Draft& draft) {
    for (const CharacterId id : ids) {
      if (draft.cast().find(id)) draft.catch_up(id);
    }
  };
  editor_.make({.edit = [&](StageDraft& stage) { stage.improvise(edit); }, .must_be_saved = false, .stop = stop});
}

}  // namespace mocapd
