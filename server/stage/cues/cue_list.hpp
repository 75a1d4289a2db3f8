#pragma once

#include "stage/cues/cue.hpp"

namespace mocapd {

/// When a cue that waits was taken.
struct Firing {
  FineTick time;
  /// Which `show.go` fired it, counting from 1. It is 0 if a seek took it.
  std::uint32_t go = 0;
  /// False after a seek to before it. The cue then waits again, and only a seek past it still goes by this time.
  bool stands = true;

  bool operator==(const Firing&) const = default;
};

/// A show's cues, and when those that wait were fired. It is a value, and knows nothing of what they do.
///
/// Lists of timed cues are in the order in which they land. At one time, those with an `at` come first.
class CueList {
 public:
  struct Entry {
    std::shared_ptr<const Cue> cue;
    std::optional<Firing> firing;

    bool waits() const { return !cue->time() && !(firing && firing->stands); }
    /// When it lands or has landed, unless it waits.
    std::optional<FineTick> time() const;
  };

  CueList(std::vector<Entry> entries, TickRate rate);

  const std::vector<Entry>& entries() const { return entries_; }
  /// Whether the two differ at most in what has been fired.
  bool has_same_cues(const CueList& other) const;
  /// Throws InputError if there is none.
  std::size_t index_of(const std::string& name) const;
  /// Whether it has just these cues, as they were written.
  bool is_of(const CueSheet& sheet) const;
  /// The one that `show.go` would fire.
  std::optional<std::size_t> next_waiting() const;

  /// For each entry, when it lands if the show is sought to its end.
  const std::vector<FineTick>& expected_times() const { return expected_; }
  /// Every cue, at those times.
  std::vector<TimedCue> script() const;
  /// Those that do not wait. With `after`, only those that are later than that.
  std::vector<TimedCue> standing(const std::optional<FineTick>& after = std::nullopt) const;

  /// With the next cue that waits fired, as `go`. The times of those after it no longer hold, and are forgotten.
  CueList fired(FineTick time, std::uint32_t go) const;
  /// With the cues after `time` waiting again. Of the first `takes` entries, those that are expected by then are taken.
  CueList sought(FineTick time, std::size_t takes) const;
  /// With the entry at `index` and those after it waiting again, whatever their times.
  CueList waiting_from(std::size_t index) const;
  /// With each cue that was fired after `time` fired at it.
  CueList fired_by(FineTick time) const;
  /// With no cue fired, and no time kept.
  CueList reset() const;

  /// With other cues. One that waits keeps the firing of its namesake, and one that is the same is the same object.
  /// Each cue that is wrong adds to `errors`, with a path such as `cues[2].at`, and is left out.
  CueList replaced(const CueSheet& sheet, const CompileContext& context, std::vector<InputError>& errors) const;

 private:
  template <class TimeOf>
  std::vector<TimedCue> in_order(TimeOf time_of) const;

  std::vector<Entry> entries_;
  TickRate rate_;
  std::vector<FineTick> expected_;
};

/// An error of one cue, with its name, and under its path in the sheet.
InputError about_cue(const CueSheet& sheet, std::size_t index, const InputError& error);

}  // namespace mocapd
