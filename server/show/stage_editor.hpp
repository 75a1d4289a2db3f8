#pragma once

#include <deque>
#include <mutex>

#include "show/events.hpp"
#include "show/stream_plan.hpp"
#include "store/state_store.hpp"
#include "stream/broadcaster.hpp"
#include "support/fair_mutex.hpp"

namespace mocapd {

/// The one way in which the cast changes. Any thread but the tick's and the network's may make a change.
///
/// A change is first tried on the caller's thread with no lock held, which is where it compiles. It then takes its
/// turn: it is saved, and published for the very tick that it was made for. If that tick has passed, or another change
/// has come between, it is made again, which is quick since its timelines are still there.
class StageEditor {
 public:
  StageEditor(const Stage& stage, StateStore& store, Broadcaster& broadcaster, Events& events);

  /// The latest tick that was sent.
  Tick now() const { return std::max<Tick>(broadcaster_.stats().last_sent, 0); }

  std::shared_ptr<const Plan> plan() const;

  /// The stage as queries give it, with a change that has been made but has yet to be sent. With a show, the tick is
  /// then that of the change.
  TimedState state() const;
  ShownCast shown() const;
  Cast cast() const { return shown().cast; }
  CueRunner cue_runner() const { return context_.run_cue; }
  /// As it was last read, but for its characters.
  std::shared_ptr<const StageConfig> stage_file() const;

  bool is_saved() const { return store_.is_up_to_date(); }

  std::shared_ptr<const Library> library() const;
  void set_library(std::shared_ptr<const Library> library);

  // If one of these throws InputError, StorageError or Cancelled, nothing has changed.
  Receipt make(const Change& change);
  Receipt cancel(std::uint64_t id);

  /// Follows the edits to the stage file, whose library `stage` has.
  void follow(const Stage& stage, const std::stop_token& stop);

  /// Schedules again what an earlier run had scheduled, before any other change. `edit_for` may throw InputError.
  void resume_schedule(const std::function<Edit(const std::shared_ptr<const Json>& call)>& edit_for);

  /// Solves some of the scheduled changes and cues that are coming up. True if there are more to solve now.
  bool solve_schedule();

  /// The states that have come on up to and including `tick`, which has been sent, since the last call.
  std::vector<TimedState> take_shown_states(Tick tick);

  /// Calls `use` with the plan and a tick before any of its scheduled changes, while no change can be made.
  void between_changes(const std::function<void(const Plan& plan, Tick tick)>& use);

 private:
  using Step = std::function<void(PlanDraft& draft)>;

  enum class Saving { Required, IfPossible, Skipped };

  struct TrialCommit {
    std::shared_ptr<const Plan> plan;  ///< That it was made on.
    PlanDraft draft;
    Tick margin = 0;               ///< How far ahead it would have to aim, to be ready in time.
    bool is_margin_known = false;  ///< The trial took no longer than the next would.
  };

  /// It leaves the blends unsolved.
  PlanDraft sketch(const Step& step, Tick tick) const;
  PlanDraft attempt(const Step& step, Tick tick) const;
  TrialCommit try_commit(const Step& step, Tick margin) const;
  Receipt commit(const Step& step, Saving saving);

  // The caller of these has the turn.

  /// `first` is an attempt on the current plan.
  PlanDraft publish(PlanDraft first, const Step& step, Tick margin);
  bool try_publish(const PlanDraft& draft, Broadcaster::Publication& publication);
  /// False if there is nowhere to save it, or if that failed and was not required.
  bool save(const Plan& plan, Saving saving);

  CompileContext& context_;
  StateStore& store_;
  Broadcaster& broadcaster_;
  Events& events_;
  bool has_epoch_;

  FairMutex turn_;  ///< To change the plan, or to use the store or the rosters.
  RosterCache rosters_;

  mutable std::mutex mutex_;  ///< For the following. It is never held for long.
  std::shared_ptr<const Plan> plan_;
  std::shared_ptr<const Library> library_;
  std::shared_ptr<const StageConfig> stage_file_;
  std::deque<TimedState> unseen_;
};

}  // namespace mocapd
