#pragma once

#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "inbox.hpp"
#include "messages.hpp"

namespace mocapd::client {

/// Makes one stream of those of several servers, which may have the same characters or different ones.
/// Of servers that agree, the first frame of each epoch, character name and tick goes to the inbox. Of those that do
/// not, it keeps to one for as long as that sends. Like a session, it is given every time.
class Merger {
 public:
  /// Enough for the largest crowd and a mirror of it. Beyond it, a new one waits until another has been forgotten.
  static constexpr std::size_t max_views = 262'144;
  /// Ticks of two epochs cannot be compared, so it keeps to one until that has missed two frames and this long.
  static constexpr std::chrono::milliseconds loyalty{500};
  /// A frame is stale if its journey took this much longer than the quickest of its view.
  static constexpr std::chrono::milliseconds fresh_for{500};

  /// Servers are compared on each character's latest ticks, this many, or in a crowd its share of `max_all_sightings`.
  static constexpr std::size_t max_sightings = 64;
  static constexpr std::size_t max_all_sightings = 4 * max_views;

  Merger(Inbox& inbox, Time now) : inbox_(inbox), last_passed_(now) {}

  void describe(Description description, Time now);

  /// False if the frame's description is lacking. Throws `Failure` if the frame does not fit it.
  bool take(std::uint64_t run_id, LooseFrame loose, Time now);

  /// Forgets the characters and views that have missed four frames and `timeout`.
  void forget_absent(Nanoseconds timeout, Time now);

  /// When a frame last went to the inbox, or else when this was made.
  Time last_passed() const { return last_passed_; }

 private:
  using SharedDescription = std::shared_ptr<const Description>;
  using ViewKey = std::pair<std::uint64_t, std::uint32_t>;  ///< The run and the view.

  struct ViewKeyHash {
    std::size_t operator()(const ViewKey& key) const { return std::hash<std::uint64_t>()(key.first + key.second); }
  };

  /// Who first sent a tick, and enough of the frame to tell another show from it.
  struct Sighting {
    ViewKey view;
    double playhead = 0;
    Point root;
  };

  /// One server's frames of one character.
  struct View {
    SharedDescription description;
    Time last_heard;
    std::optional<Nanoseconds> quickest;  ///< Of its frames' journeys, each with the offset between the clocks.
    std::optional<std::uint32_t> jump_count;
  };

  /// Servers number their characters and count their jumps each in its own way, so these are counted anew.
  struct Character {
    std::uint32_t id = 0;
    SharedDescription description;
    std::uint64_t tick = 0;
    std::uint32_t jump_count = 0;
    Time last_heard;
    ViewKey source;                               ///< Of the last frame.
    std::uint32_t source_id = 0;                  ///< That server's id for it.
    std::set<ViewKey> mirrors;                    ///< The source, and the views that agree with it.
    std::map<std::uint64_t, Sighting> sightings;  ///< By tick.
  };

  static bool admit_as_fresh(View& view, const Frame& frame, Time now);
  bool admit_epoch_of(const Description& description, Time now);
  void compare_with_mirror(const ViewKey& key, const Frame& frame, Character& character) const;
  void share_description(View& view, Character& character);

  Inbox& inbox_;
  std::unordered_map<ViewKey, View, ViewKeyHash> views_;
  std::unordered_map<std::string, Character> characters_;  ///< By name.
  std::uint32_t last_id_ = 0;
  SharedDescription latest_;  ///< Of the frame that was passed last. It gives the epoch.
  Time last_passed_;
};

}  // namespace mocapd::client
