#pragma once

#include "engine/view.hpp"
#include "stage/plan.hpp"
#include "stage/stage.hpp"
#include "store/state_folder.hpp"

namespace mocapd {

/// Keeps a show's state in its `state_dir`, if it has one, and brings it back. One thread uses it at a time.
class StateStore {
 public:
  /// Reads the saved state. Throws std::runtime_error if the folder cannot be used.
  explicit StateStore(const Stage& stage);

  bool keeps_state() const { return folder_.has_value(); }

  /// What the show opens with, but for the schedule. It can be taken once.
  Plan take_opening() { return std::move(opening_); }

  /// The changes that were scheduled, with their ticks on this run's clock. They can be taken once.
  std::vector<SavedCall> take_schedule(const StreamContext& context);

  /// Keeps the state that was read under another name, since a part of it is about to be lost.
  void keep_old_state();

  /// What the stage file says of the characters.
  std::vector<CharacterSettings> stage_file;

  /// Throws StorageError.
  void save(const Plan& plan, Tick tick, const StreamContext& context);

 private:
  const CompileContext& context_;
  std::optional<StateFolder> folder_;
  std::optional<SavedState> found_;
  Plan opening_;
  bool has_kept_old_state_ = false;
};

}  // namespace mocapd
