#pragma once

#include <functional>
#include <map>

#include "steering/crowd/errand_choice.hpp"
#include "steering/crowd/ground_track.hpp"

namespace mocapd {

/// Chooses what wanderers do. It knows only where they go, and poses nobody. One thread uses it at a time.
///
/// Each has a track that ends with it standing for ever. It gets a new one only if that keeps clear of all the others,
/// so two can never meet, however long it runs and however late it is called. It has no such hold over an obstacle.
class Crowd {
 public:
  using Key = std::uint32_t;

  /// Errands start so many beats after they are chosen, which leaves time to make their walks.
  static constexpr Beat kLead = 2;

  /// A wanderer's own time, which stands while it is paused.
  struct Clock {
    Seconds at_zero{};  ///< What it would have read at the crowd's time 0.
    double speed = 1;

    Seconds at(Beat beat) const { return at_zero + speed * time_of_beat(beat); }
  };

  /// It starts on `walk`, which comes to a stop. Any other with that key leaves.
  void join(Key key, std::shared_ptr<const Gait> gait, std::shared_ptr<const Wander> wander, const Walk& walk,
            const Clock& clock, Beat now);
  void set_clock(Key key, const Clock& clock, Beat now);
  void leave(Key key) { members_.erase(key); }
  bool empty() const { return members_.empty(); }

  /// The errands that are chosen on one beat. Those for whom `is_held` is true get none.
  std::vector<std::pair<Key, Errand>> decide(Beat now, std::span<const GroundTrack* const> obstacles,
                                             const std::function<bool(Key)>& is_held = {});

 private:
  struct Member {
    std::shared_ptr<const Gait> gait;
    std::shared_ptr<const Wander> wander;
    Dice dice;
    Clock clock;
    Route route;
    Seconds start{};  ///< Of the route. It is on the member's own clock, as is the next.
    Seconds restless_from{};
    GroundTrack track;
    double sway = 0;      ///< The furthest that its pelvis is from its track.
    GroundPoint spot{0};  ///< It has been near this since `at_spot_since`, on its own clock.
    Seconds at_spot_since{};
    Beat next_escape = 0;
    bool has_just_walked = false;
    bool may_be_misplaced = true;  ///< Its track has not been checked against the area and the other members.

    /// How far the others should be from it, for it to have a way out.
    double room() const { return 2 * (wander->settings.avoid + 2 * sway) + 0.2; }
    Area area() const { return wander->settings.area.grown_by(-sway); }
  };

  /// What is wrong with a track. See GroundTrack::crowding.
  struct Trouble {
    double with_members = 0;
    double with_area = 0;
    double with_obstacles = 0;

    double total() const { return 10 * (with_members + with_area) + with_obstacles; }
  };

  struct Option {
    Errand errand;
    Route route;
    GroundTrack track;
    Trouble trouble;
  };

  Trouble trouble_of(const Member& member, const GroundTrack& track, bool is_checked = false) const;
  Seconds stay_of(const Member& member) const { return member.clock.at(from_) - member.at_spot_since; }
  /// The one near it that has been hemmed in longest, which may be itself. That one is given room. It may be null.
  const Member* first_in_line(const Member& member) const;
  std::vector<Post> posts_around(const Member& member) const;
  Option option_for(const Member& member, Errand errand) const;
  Errand blank_errand(const Member& member) const;

  std::optional<Option> next_errand(Member& member);
  /// For one that is about to be in someone's way, or outside its area.
  std::optional<Option> escape(Member& member, const Trouble& trouble);
  std::optional<Option> choose(Member& member);

  std::map<Key, Member> members_;
  // These are of the beat that is being decided.
  Beat from_ = 0;
  std::span<const GroundTrack* const> obstacles_;
  std::vector<const Member*> hemmed_in_;  ///< They have found no way out for a while.
};

}  // namespace mocapd
