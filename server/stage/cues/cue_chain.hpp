#pragma once

#include <atomic>
#include <span>

#include "stage/cues/cue.hpp"
#include "support/fair_mutex.hpp"

namespace mocapd {

/// A cast, and what each of some cues makes of it in turn. Playing, seeking, checking and rendering all go through
/// one, so they cannot disagree.
///
/// Its results never change, but each is worked out only when it is first wanted. A chain that is made from another
/// reuses that one's work for every character that the two have in common. Any thread may use it.
class CueChain {
 public:
  /// How many times all the cues together may change a character. Each change may hold a blend of about 10 kB.
  static constexpr std::size_t kMostChanges = 20'000;
  static constexpr std::size_t kMostChangesACharacter = 20;  ///< In place of that, for a crowd.
  static constexpr std::size_t kMostCompiledItems = 100'000;

  /// An outline meets the same refusals, but solves no blend. See DraftOptions.
  enum class Depth { Full, Outline };

  /// The cues are in the order of their times.
  CueChain(CompileContext& context, std::shared_ptr<const Library> library, Cast start, std::vector<TimedCue> cues,
           Depth depth = Depth::Full);
  CueChain(const CueChain& earlier, Cast start, std::vector<TimedCue> cues);

  const Cast& start() const { return start_; }
  const std::vector<TimedCue>& cues() const { return cues_; }
  const std::shared_ptr<const Library>& library() const { return library_; }

  /// How many of the cues land at or before a time.
  std::size_t count_until(FineTick time) const;

  struct Failure {
    const Cue& cue;
    const InputError& error;
  };

  // These four may have to solve cues, and then throw Cancelled if they are asked to stop.
  const Cast& cast_after(std::size_t count, const std::stop_token& stop = {}) const;
  const Cast& cast_at(FineTick time, const std::stop_token& stop = {}) const {
    return cast_after(count_until(time), stop);
  }
  /// Why the cue at `index` cannot be made, if it cannot. It then changes nothing.
  const std::optional<InputError>& error_of(std::size_t index, const std::stop_token& stop = {}) const;
  /// Every cue that cannot be made, in order. The result lasts as long as the chain.
  std::vector<Failure> failures(const std::stop_token& stop = {}) const;

  /// Solves one more cue ahead of need. It is false if none is left, or if another thread is solving: handing the work
  /// back and forth would only hold that one up. Throws Cancelled.
  bool solve_ahead(const std::stop_token& stop) const;

  /// How many of the cues have been solved so far.
  std::size_t solved() const { return solved_; }

 private:
  struct Step {
    TimedCue timed;
    Cast before;
    Cast after;
    std::shared_ptr<const DraftCache> cache;
    std::optional<InputError> error;
  };

  /// An earlier step, on a cast that differs only in characters which its cue left alone. Null if it differs in others.
  static std::shared_ptr<const Step> carried_over(const std::shared_ptr<const Step>& earlier, const Cast& before);
  std::shared_ptr<const Step> solve(std::size_t index, const Cast& before, const std::stop_token& stop) const;
  /// The mutex must be held.
  void solve_next(const std::stop_token& stop) const;

  CompileContext& context_;
  std::shared_ptr<const Library> library_;
  Depth depth_;
  Cast start_;
  std::vector<TimedCue> cues_;
  std::vector<std::shared_ptr<const Step>> earlier_steps_;  ///< For each cue, at the same time, or null.

  mutable FairMutex mutex_;  ///< For solving. A step that has been solved is read without it.
  mutable std::vector<std::shared_ptr<const Step>> steps_;
  mutable std::atomic<std::size_t> solved_ = 0;
  mutable std::size_t changes_ = 0;
  mutable std::size_t compiled_items_ = 0;
};

}  // namespace mocapd
