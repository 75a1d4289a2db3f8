#include "store/state_store.hpp"

#include <utility>

#include "store/stage_merge.hpp"
#include "support/log.hpp"

namespace mocapd {

using std::chrono::microseconds;

StateStore::StateStore(const Stage& stage)
    : stage_file(stage.characters()),
      context_(stage.context()),
      opening_{std::make_shared<Cast>(stage.opening_cast())} {
  const StageConfig& config = stage.config();
  if (config.state_dir) found_ = folder_.emplace(*config.state_dir).read();
  if (!found_) return;
  const bool keeps_time = config.epoch && std::chrono::floor<microseconds>(*config.epoch) == found_->epoch &&
                          config.tick_rate == found_->tick_rate;
  Restored restored = restore(stage, *found_, keeps_time);
  if (restored.has_lost_some) keep_old_state();
  opening_ = {std::make_shared<Cast>(std::move(restored.cast)), {}, found_->next_schedule_id};
  log::info("resuming the show that was saved in {}", config.state_dir->string());
}

std::vector<SavedCall> StateStore::take_schedule(const StreamContext& context) {
  if (!found_) return {};
  SavedState state = *std::exchange(found_, std::nullopt);
  const std::chrono::duration<double> shift = state.epoch - std::chrono::floor<microseconds>(context.epoch);
  for (SavedCall& call : state.schedule) {
    call.tick = std::llround((TickRate(state.tick_rate).seconds_in(call.tick) + shift.count()) * context.rate.hertz());
  }
  return std::move(state.schedule);
}

void StateStore::keep_old_state() {
  if (std::exchange(has_kept_old_state_, true)) return;
  log::warning("the old state is kept as {}", folder_->keep_aside("superseded").string());
}

void StateStore::save(const Plan& plan, Tick tick, const StreamContext& context) {
  if (!folder_) return;
  SavedState state{std::chrono::floor<microseconds>(context.epoch),
                   context.rate.hertz(),
                   tick,
                   context_.next_item_id,
                   context_.next_character_id,
                   plan.next_id,
                   stage_file};
  for (const auto& character : *plan.cast_at(tick)) state.characters.push_back(saved(*character, tick));
  for (const SavedCall& call : plan.schedule) {
    if (call.tick > tick) state.schedule.push_back(call);
  }
  folder_->write(state);
}

}  // namespace mocapd
