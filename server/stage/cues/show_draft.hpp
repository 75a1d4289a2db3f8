#pragma once

#include <set>

#include "stage/stage_state.hpp"

namespace mocapd {

/// Where a direct edit took effect. A cue may have made the present unlike the opening, so that it fits only one.
enum class EditReach { Both, Opening, Present };

/// A show that is being changed, with effect from one tick. After a method has thrown, it is to be discarded.
/// Each method may throw InputError or Cancelled.
class ShowDraft {
 public:
  /// `state` has a show. `draft` does the work on its casts, and must outlive this.
  ShowDraft(Draft& draft, const StageState& state, Tick tick);

  const ShowState& show() const { return show_; }
  FineTick time() const { return show_.clock.time_at(tick_); }
  Seconds seconds() const { return draft_.context().rate.seconds_in(time()); }
  const std::optional<TimecodeFormat>& timecode() const { return draft_.context().timecode; }

  /// Changes what the characters open with. While the clock runs, they also blend on from where they are. While it
  /// stands, they go to where playing from the new opening would have brought them.
  EditReach edit(const CastEdit& change);
  /// Changes the characters as they are now, until the next seek.
  void improvise(const CastEdit& change);

  // These are refused while timecode moves the clock.
  void play();
  void pause();
  void stop();
  void seek(Seconds seconds);
  /// Seeks to the tick before a cue.
  void go_to(const std::string& name);
  /// Pauses, and moves by whole ticks. Forwards that is like playing, and backwards it is a seek.
  void step(Tick ticks);
  void set_speed(double speed);

  /// Fires the next cue that waits, and gives it. One that cannot be made is passed all the same.
  const Cue& go();

  /// With `Check::Whole`, it is refused with an error for each cue that would fail.
  enum class Check { Whole, TimesOnly };
  void set_cues(const CueSheet& sheet, Check check);

  void set_following(bool follows_timecode);
  /// Has timecode move the clock, which stands if `speed` is 0.
  void chase(double speed);
  /// Seeks to where timecode has jumped. It takes no cue that waits unless it jumps over that cue or a later one.
  void locate(Seconds seconds);
  /// Takes the clock to timecode that has gone on from where it was last known, as after a gap or a pause. The show
  /// is disturbed as little as it can be: no cue that waits is taken, and none that was fired is undone.
  void rejoin(Seconds seconds);

  /// Has the cues that are still to come use this library, if they do not already.
  void use_library(const std::shared_ptr<const Library>& library);

  StageState finish();

 private:
  const Cast& present() const { return show_.remaining->cast_at(time(), draft_.stop_token()); }
  /// A cue cannot find out for itself where figures have been steered to.
  Cast present_with_live_walks() const;
  /// A chain from the opening that has, up to the present time, just the cues that stand.
  std::shared_ptr<const CueChain> standing_script();
  /// What that makes of the present, with wanderers where playing would have brought them. It sets the show's crowd.
  Cast played_present(const CueChain& script);
  void update_script();

  ShowClock& clock_for_manual_change();
  void set_cue_list(CueList cues) { show_.cues = std::make_shared<const CueList>(std::move(cues)); }
  void note_improvised(const Cast& before, const Cast& after);
  void note_improvised(CharacterId id, const std::string& name, Cast::Pointer character);
  /// `takes` is as for CueList::sought.
  void jump_to(FineTick target, std::size_t takes);
  /// After edits while the clock stood, brings characters to where the script has them. One that was improvised with
  /// stays so, unless it was edited itself and holds no pose.
  void settle();

  Draft& draft_;
  Tick tick_;
  Cast opening_;
  ShowState show_;
  std::optional<std::set<CharacterId>> unsettled_;  ///< Those that were edited, if anything is yet to be settled.
};

}  // namespace mocapd
