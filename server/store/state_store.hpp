#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <span>

#include "store/journal.hpp"
#include "store/state_change.hpp"
#include "store/state_folder.hpp"

namespace mocapd {

/// Keeps a show's state in its `state_dir`, if it has one, and brings it back.
///
/// Each change is one record in a journal, so saving it costs what it touched. When the journal has grown, a snapshot
/// takes its place. `write_snapshot` is the slow part of that, and may run beside the other methods, which one thread
/// uses at a time.
class StateStore {
 public:
  enum class Start { Resume, Fresh };

  /// A snapshot that is yet to be written.
  struct Snapshot {
    LiveState state;
    std::uint64_t journal = 0;  ///< The number of the one that follows it.
  };

  /// Reads the saved state. `clock` is this run's. Throws std::runtime_error if the folder cannot be used.
  StateStore(const Stage& stage, const SavedClock& clock, Start start);

  bool keeps_state() const { return folder_.has_value(); }
  /// Whether it keeps state, and the last save worked. Any thread may ask.
  bool is_up_to_date() const { return keeps_state() && !has_failed_; }

  /// What the show opens with, but for the schedule. It can be taken once.
  Plan take_opening() { return std::move(opening_); }

  /// The changes that were scheduled, with their ticks on this run's clock.
  std::vector<ScheduledCall> found_schedule() const;

  /// Keeps the state that was read under another name, since a part of it is about to be lost.
  void keep_old_state();

  /// Saves the plan as it is on a tick before any of its scheduled changes, and whatever earlier calls failed to.
  /// `moved_on` is as for record_between, and `sync` as for Journal::append. Throws StorageError.
  void save(const Plan& plan, Tick tick, std::span<const CharacterId> moved_on, bool sync);

  /// What the stage file says of the characters and the cues. They are saved with the next change.
  std::shared_ptr<const StageCharacters> stage_file;
  std::shared_ptr<const CueSheet> stage_file_cues;

  /// Null until something has been saved.
  std::shared_ptr<const Journal> journal() const { return journal_; }

  bool wants_snapshot() const;
  /// Has later records go to a new journal. Throws StorageError.
  Snapshot begin_snapshot();
  /// This is slow. If it throws StorageError, the journals still have everything.
  void write_snapshot(const Snapshot& snapshot);

  /// Leaves the whole state in `state.json`, with no journal, if there is room. Throws StorageError if it is not saved.
  void close(const Plan& plan, Tick tick);

 private:
  LiveState live_state(const Plan& plan, Tick tick) const;
  void write_state(LiveState state, std::span<const CharacterId> moved_on, bool sync);

  const CompileContext& context_;
  SavedClock clock_;
  std::optional<StateFolder> folder_;
  std::optional<SavedState> found_;  ///< Until the first save.
  Plan opening_;
  bool has_kept_old_state_ = false;
  std::atomic<bool> has_failed_ = false;

  LiveState saved_;
  std::shared_ptr<Journal> journal_;  ///< Null unless the disk has `saved_`, and this is its last journal.
  std::uint64_t journal_number_ = 0;

  std::mutex snapshot_mutex_;
  std::uint64_t snapshot_journal_ = 0;  ///< The journal that follows the latest snapshot.
  std::atomic<std::size_t> snapshot_bytes_ = 0;
};

}  // namespace mocapd
