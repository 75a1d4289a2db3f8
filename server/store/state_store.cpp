#include "store/state_store.hpp"

#include <cassert>
#include <cmath>

#include "store/restore.hpp"
#include "support/error.hpp"
#include "support/log.hpp"

namespace mocapd {

StateStore::StateStore(const Stage& stage, const SavedClock& clock, Start start)
    : stage_file(stage.characters()),
      stage_file_cues(stage.cues()),
      context_(stage.context()),
      clock_(clock),
      opening_{stage.library()} {
  const StageConfig& config = stage.config();
  if (config.state_dir) found_ = folder_.emplace(*config.state_dir).read();
  if (!found_) {
    opening_.present = stage.opening_with(stage.opening_cast());
    return;
  }

  reserve_ids(*found_, stage.context());
  opening_.next_id = found_->next_ids.schedule;
  if (start == Start::Fresh) {
    keep_old_state();
    found_.reset();
    const SavedState nothing{.stage_file = std::make_shared<const StageCharacters>()};
    opening_.present = stage.opening_with(restore(stage, nothing, false).cast);  // With new ids.
    return;
  }

  Restored restored = restore(stage, *found_, config.epoch && clock == found_->clock && !found_->show);
  opening_.present = restore_show(stage, *found_, restored.cast, clock, restored.has_lost_some);
  if (restored.has_lost_some) keep_old_state();
  log::info("resuming the show that was saved in {}; --fresh starts from the stage file instead",
            config.state_dir->string());
}

std::vector<ScheduledCall> StateStore::found_schedule() const {
  if (!found_) return {};
  std::vector<ScheduledCall> schedule = found_->schedule;
  const Seconds shift = found_->clock.epoch - clock_.epoch;
  for (ScheduledCall& call : schedule) {
    call.tick =
        std::llround((TickRate(found_->clock.tick_rate).seconds_in(call.tick) + shift).count() * clock_.tick_rate);
  }
  return schedule;
}

void StateStore::keep_old_state() {
  assert(found_);
  if (std::exchange(has_kept_old_state_, true)) return;
  log::warning("the old state is kept as {}", folder_->keep_aside(*found_, "superseded").string());
}

LiveState StateStore::live_state(const Plan& plan, Tick tick) const {
  assert(plan.count_until(tick) == 0);
  const NextIds next_ids{context_.next_item_id, context_.next_character_id, plan.next_id};
  LiveState state{tick, next_ids, stage_file, plan.present.cast, plan.schedule};
  if (plan.present.show) state.show = {*plan.present.show, stage_file_cues};
  return state;
}

void StateStore::save(const Plan& plan, Tick tick, std::span<const CharacterId> moved_on, bool sync) {
  if (!folder_) return;
  found_.reset();
  try {
    write_state(live_state(plan, tick), moved_on, sync);
    has_failed_ = false;
  } catch (const StorageError&) {
    has_failed_ = true;
    throw;
  }
}

void StateStore::write_state(LiveState state, std::span<const CharacterId> moved_on, bool sync) {
  if (journal_ && journal_->is_usable()) {
    if (const auto record = record_between(saved_, state, moved_on, context_.rate)) journal_->append(*record, sync);
  } else {
    // There is nothing on the disk for a record to follow from.
    journal_.reset();
    const std::uint64_t number = std::max(folder_->first_free_journal(), journal_number_ + 2);
    auto journal = std::make_shared<Journal>(folder_->journal_path(number));
    try {
      write_snapshot({state, number});
    } catch (const StorageError&) {
      std::error_code ignored;
      std::filesystem::remove(folder_->journal_path(number), ignored);
      throw;
    }
    journal_ = std::move(journal);
    journal_number_ = number;
  }
  saved_ = std::move(state);
}

bool StateStore::wants_snapshot() const {
  // A start then reads no more than three times the state, and snapshots take a third of all that is written.
  constexpr std::size_t kShortJournal = std::size_t{1} << 20U;
  return journal_ && journal_->bytes() > std::clamp(2 * snapshot_bytes_, kShortJournal, kLargestStateFile / 2);
}

StateStore::Snapshot StateStore::begin_snapshot() {
  assert(journal_);
  journal_->sync();  // A record that is synced later must not follow one that a power cut has lost.
  journal_ = std::make_shared<Journal>(folder_->journal_path(journal_number_ + 1));
  return {saved_, ++journal_number_};
}

void StateStore::write_snapshot(const Snapshot& snapshot) {
  SavedState state = saved(snapshot.state, clock_);
  state.journal = snapshot.journal;

  const std::scoped_lock lock(snapshot_mutex_);
  if (snapshot.journal < snapshot_journal_) return;
  snapshot_bytes_ = folder_->write(state);
  snapshot_journal_ = snapshot.journal;
}

void StateStore::close(const Plan& plan, Tick tick) {
  if (!folder_) return;
  try {
    folder_->write(saved(live_state(plan, tick), clock_));
    journal_.reset();
  } catch (const StorageError&) {
    save(plan, tick, plan.present.cast.ids(), true);
  }
}

}  // namespace mocapd
