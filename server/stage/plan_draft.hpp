#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "stage/plan.hpp"

namespace mocapd {

struct Change {
  /// Is run only while the change is being made, and on that thread, so it may hand a result to its caller.
  Edit edit;

  /// Only a change that may have to wait has these.
  struct Timing {
    Tick at_tick = 0;
    std::shared_ptr<const Json> call;
    Edit edit;  ///< The same edit, for any thread to run later. It must change nothing but the draft.
  };
  std::optional<Timing> timing;

  bool is_limited = false;  ///< By Plan::kMostCompiledItems, even if it does not wait.
  bool dry_run = false;
  bool must_be_saved = true;  ///< If not, it is made even when the disk is full.
  std::stop_token stop;
};

/// A scheduled change that can no longer be made.
struct DroppedChange {
  std::uint64_t id = 0;
  std::string reason;
};

/// What became of a change.
struct Receipt {
  Tick tick = 0;                           ///< Of the first frame that shows it.
  std::optional<std::uint64_t> scheduled;  ///< Its id, if it waits for that tick.
  Tick late_ticks = 0;
  std::vector<DroppedChange> dropped;
  bool is_saved = true;
};

/// A new plan, made from an old one with effect from one tick. It touches nothing else, so it can be thrown away.
class PlanDraft {
 public:
  /// The scheduled changes up to and including `tick` have landed.
  PlanDraft(CompileContext& context, Plan plan, Tick tick);

  /// Lands those up to a later tick. It is only for a draft in which no change has been made.
  void advance_to(Tick tick);

  /// Whether its change is to a show whose clock stands, and so would be the same on any tick.
  bool is_timeless() const { return is_timeless_; }
  /// Moves such a change to a later tick. False, with no effect, if it is not one or a scheduled change comes between.
  bool postpone_to(Tick tick);

  // These throw InputError, and the first two may throw Cancelled.
  void make(const Change& change, ReservedIds& ids);
  /// Makes a change that an earlier run scheduled, under the id that it had.
  void make_again(const Change& change, ReservedIds& ids, std::uint64_t id);
  void cancel(std::uint64_t id);

  /// Checks the schedule against another library.
  void use_library(std::shared_ptr<const Library> library);

  /// Solves each change that would have less than `slack` to spare, if solving were left until later. It stops once it
  /// has done about `most_work`. It also solves the cues that are coming up.
  void solve_ahead(Seconds slack, Seconds most_work = kForever);

  /// How many characters its change has blended.
  std::size_t blends() const { return cache_.blends; }

  const Plan& plan() const { return plan_; }
  /// Each state that has become the present one, in turn.
  const std::vector<TimedState>& landed() const { return landed_; }
  const Receipt& receipt() const { return receipt_; }

 private:
  void schedule(const Change& change, ReservedIds& ids);
  void outline(std::size_t index, const Edit& edit, const std::stop_token& stop);
  void outline_from(std::size_t index);
  void solve_next();
  void drop(std::size_t index, const std::string& reason);

  std::reference_wrapper<CompileContext> context_;
  Plan plan_;
  std::vector<TimedState> landed_;
  Receipt receipt_;
  bool is_timeless_ = false;
  DraftCache cache_;  ///< Keeps what the change compiled, for when it has to be made for a later tick.
};

/// Whether a new draft on the tick `now` would have more to tell the stream, after PlanDraft::solve_ahead.
bool is_behind(const Plan& plan, TickRate rate, Tick now, Seconds slack);

}  // namespace mocapd
