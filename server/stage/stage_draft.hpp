#pragma once

#include "stage/cues/show_draft.hpp"

namespace mocapd {

/// A stage that is being changed, with effect from one tick, whether or not it has a show. After a method has thrown,
/// it is to be discarded. Each method may throw InputError or Cancelled.
class StageDraft {
 public:
  StageDraft(CompileContext& context, std::shared_ptr<const Library> library, const StageState& state, Tick tick,
             ReservedIds& ids, DraftOptions options = {});
  StageDraft(const StageDraft&) = delete;
  StageDraft& operator=(const StageDraft&) = delete;

  Tick tick() const { return tick_; }

  // With no show, these two do the same. See ShowDraft.
  EditReach edit(const CastEdit& change);
  void improvise(const CastEdit& change);

  bool has_show() const { return show_.has_value(); }
  /// Throws InputError if it has none.
  ShowDraft& show();
  /// If it has none, it gains one with no cues, and the characters go back to their starts.
  ShowDraft& begin_show(bool is_running);

  StageState finish();
  /// For when it is finished.
  DraftCache take_cache() { return draft_.take_cache(); }

 private:
  std::shared_ptr<const Library> library_;
  Tick tick_;
  Draft draft_;
  std::optional<ShowDraft> show_;
};

/// Changes a draft, or throws InputError. It may be run many times.
using Edit = std::function<void(StageDraft& draft)>;

}  // namespace mocapd
