#include "stage/stage_draft.hpp"

namespace mocapd {

StageDraft::StageDraft(CompileContext& context, std::shared_ptr<const Library> library, const StageState& state,
                       Tick tick, ReservedIds& ids, DraftOptions options)
    : library_(std::move(library)), tick_(tick), draft_(context, *library_, state.cast, tick, ids, std::move(options)) {
  if (state.show) show_.emplace(draft_, state, tick).use_library(library_);
}

EditReach StageDraft::edit(const CastEdit& change) {
  if (show_) return show_->edit(change);
  change(draft_);
  return EditReach::Both;
}

void StageDraft::improvise(const CastEdit& change) {
  if (show_) return show_->improvise(change);
  change(draft_);
}

ShowDraft& StageDraft::show() {
  if (show_) return *show_;
  throw InputError(Fault::NotConfigured, std::string(kNoShow));
}

ShowDraft& StageDraft::begin_show(bool is_running) {
  if (show_) return *show_;
  CompileContext& context = draft_.context();
  const Cast opening = rewound(draft_.cast(), context.rate);
  ShowState show(context, library_, opening, CueList({}, context.rate), {.anchor_tick = tick_});
  show.go_on_from(draft_.cast(), 0);  // So that the stop below knows what it jumps from.
  show_.emplace(draft_, StageState{opening, show}, tick_).stop();
  if (is_running) show_->play();
  return *show_;
}

StageState StageDraft::finish() { return show_ ? show_->finish() : StageState{draft_.cast()}; }

}  // namespace mocapd
