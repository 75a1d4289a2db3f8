#include "show/state_keeper.hpp"

#include "support/error.hpp"
#include "support/log.hpp"

namespace mocapd {

namespace {

constexpr std::chrono::milliseconds kRestFromSaving(25);
constexpr std::chrono::seconds kRestAfterFailure(1);

/// The most progress that a power cut can lose. A change itself is always synced before it is acknowledged.
constexpr std::chrono::seconds kTimeBetweenSyncs(1);

/// A crowd that moves on together is saved in parts, each of which holds up changes for under a millisecond.
constexpr std::size_t kCharactersARecord = 16;

}  // namespace

void StateKeeper::note_moved_on(std::set<CharacterId> characters) {
  const std::scoped_lock lock(mutex_);
  moved_on_.merge(characters);
}

std::chrono::nanoseconds StateKeeper::save() {
  try {
    save_progress();

    std::optional<StateStore::Snapshot> snapshot;
    std::shared_ptr<const Journal> journal;
    editor_.between_changes([&](const Plan&, Tick) {
      if (store_.wants_snapshot()) snapshot = store_.begin_snapshot();
      journal = store_.journal();
    });
    if (snapshot) store_.write_snapshot(*snapshot);
    if (journal && clock_.now() - last_sync_ >= kTimeBetweenSyncs) {
      journal->sync();
      last_sync_ = clock_.now();
    }
    return kRestFromSaving;
  } catch (const StorageError& error) {
    log::error("the state is not saved: {}", error.what());
    return kRestAfterFailure;
  }
}

void StateKeeper::save_progress() {
  std::unique_lock lock(mutex_);
  const std::vector<CharacterId> all(moved_on_.begin(), moved_on_.end());
  moved_on_.clear();
  lock.unlock();

  std::span<const CharacterId> rest = all;
  try {
    do {  // Once at least, for any change that could not be saved or has landed by itself.
      const std::span<const CharacterId> some = rest.first(std::min(rest.size(), kCharactersARecord));
      editor_.between_changes([&](const Plan& plan, Tick tick) { store_.save(plan, tick, some, false); });
      rest = rest.subspan(some.size());
    } while (!rest.empty());
  } catch (const StorageError&) {
    note_moved_on({rest.begin(), rest.end()});
    throw;
  }
}

void StateKeeper::close() {
  try {
    editor_.between_changes([&](const Plan& plan, Tick tick) { store_.close(plan, tick); });
  } catch (const StorageError& error) {
    log::error("the state is not saved: {}", error.what());
  }
}

}  // namespace mocapd
