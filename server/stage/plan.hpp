#pragma once

#include <functional>

#include <nlohmann/json.hpp>

#include "engine/tick_plan.hpp"
#include "store/saved_state.hpp"

namespace mocapd {

/// Changes a draft and gives a result, or throws InputError. It may be run many times, on any thread, so it must
/// change nothing else.
using Edit = std::function<OrderedJson(Draft& draft)>;

struct Change {
  Edit edit;
  std::optional<Tick> at_tick;
  std::shared_ptr<const Json> call;  ///< How to list and save it, if it has `at_tick`.
  bool dry_run = false;
  bool must_be_saved = true;  ///< If not, it is made even when the disk is full.
};

struct Scheduled : SavedCall {
  Edit edit;
  std::shared_ptr<const Cast> after;

  // What it was last made from, and how.
  std::shared_ptr<const Cast> before;
  std::shared_ptr<const Library> library;
  std::shared_ptr<const DraftCache> cache;
};

/// The cast as it is, and as each scheduled change will leave it.
struct Plan {
  static constexpr std::size_t kMostScheduled = 256;
  static constexpr std::size_t kMostCompiledItems = 100'000;  ///< By one call and all that is scheduled.

  std::shared_ptr<const Cast> present;
  std::vector<Scheduled> schedule;  ///< In the order in which they land.
  std::uint64_t next_id = 1;

  const std::shared_ptr<const Cast>& cast_at(Tick tick) const;
  std::vector<Scene> scenes() const;
};

/// A new plan, made from an old one with effect from one tick. It touches nothing else, so it can be thrown away.
class Replan {
 public:
  struct Dropped {
    std::uint64_t id = 0;
    std::string reason;
  };

  /// The scheduled changes up to and including `tick` have landed.
  Replan(CompileContext& context, std::shared_ptr<const Library> library, Plan plan, Tick tick);

  // These throw InputError.
  void make(const Change& change, ReservedIds& ids);
  void cancel(std::uint64_t id);

  /// Makes a change that an earlier run scheduled, under the id that it had.
  void make_again(const Change& change, ReservedIds& ids, std::uint64_t id);

  Tick tick() const { return tick_; }
  const Plan& plan() const { return plan_; }

  /// Each cast that has become the present one, in turn.
  const std::vector<Scene>& landed() const { return landed_; }
  const std::vector<Dropped>& dropped() const { return dropped_; }

  /// As the control port gives it.
  OrderedJson result() const;

 private:
  void schedule(const Change& change, ReservedIds& ids);
  std::size_t items_to_spare(std::size_t before_index) const;
  OrderedJson run(std::size_t index);
  void run_again_from(std::size_t index);

  std::reference_wrapper<CompileContext> context_;
  std::shared_ptr<const Library> library_;
  Plan plan_;
  Tick tick_;
  std::vector<Scene> landed_;
  std::vector<Dropped> dropped_;
  DraftCache cache_;
  OrderedJson result_ = OrderedJson::object();
};

}  // namespace mocapd
