#pragma once

#include <map>
#include <memory>
#include <unordered_map>

#include "engine/routing.hpp"
#include "stream/character_views.hpp"
#include "stream/farewells.hpp"
#include "stream/subscriptions.hpp"

namespace mocapd {

/// Works out the Routing from the subscriptions and the roster. One thread uses it at a time.
///
/// Making a view is slow, and one subscriber may need thousands. A new subscription's views are therefore made a few at
/// a time, between which other work can have the router, and it joins the routing when it has them all. So are those
/// of the characters that come into a vicinity.
class Router {
 public:
  Router(const StreamContext& context, PosingThreads threads)
      : context_(context), threads_(std::move(threads)), factory_(context) {}

  void set_members(const std::map<SubscriberId, Subscriptions::Member>& members);

  /// Makes at once whatever views that takes for those who have joined. See CharacterViews::fit for `on_air`.
  void set_roster(std::shared_ptr<const Roster> roster, const TickPlan::Step& on_air);

  /// Makes some of the views that new subscriptions wait for. True if they need more.
  bool serve_joiners();

  /// The same object as last time, unless anything has changed.
  std::shared_ptr<const Routing> routing();

  /// Tells the subscribers of the characters that have left. True if it has more to say later.
  bool say_farewells(Clock::Time now);

 private:
  struct Member {
    std::shared_ptr<Outlet> outlet;
    std::shared_ptr<const Subscription> subscription;
    Nearby wanted;                                                   ///< The latest that it has been given.
    Nearby nearby;                                                   ///< That its feeds are of.
    std::shared_ptr<const Feeds> feeds = std::make_shared<Feeds>();  ///< Those that are routed.
    bool has_joined = false;                                         ///< It has gathered them once.
    Farewells farewells;

    /// The feeds that are being gathered, for the characters before `next` in the roster, or in `nearby` if it has
    /// that. A vicinity that moves on meanwhile waits for the next gathering, or a large one might never finish.
    struct Gathering {
      Nearby nearby;
      Feeds feeds;
      std::size_t next = 0;
      bool lacks_some = false;
      std::unordered_map<const View*, std::shared_ptr<Feed>> known;  ///< These have had their descriptions.
    };
    std::optional<Gathering> gathering;
  };

  /// True if the characters or any of their bodies have changed.
  bool fit_characters(const Roster& before, const TickPlan::Step& on_air);
  bool is_in_sight(const Member& member, CharacterId character) const;
  /// It keeps the feeds that it has.
  static void start_gathering(Member& member);
  /// The one that a gathering has come to. Null if there is no such character any more.
  const RosterEntry* next_entry(const Member::Gathering& gathering) const;
  /// Goes on gathering until it has used up `new_views`.
  void gather(Member& member, std::size_t& new_views);
  void finish_gathering(Member& member);

  StreamContext context_;
  PosingThreads threads_;
  ViewFactory factory_;
  std::map<SubscriberId, Member> members_;
  std::shared_ptr<const Roster> roster_ = std::make_shared<const Roster>();
  std::unordered_map<CharacterId, CharacterViews> characters_;
  std::unordered_map<CharacterId, const RosterEntry*> entries_;  ///< In the roster.
  SubscriberId next_served_ = 0;                                 ///< So that each has its turn at new views.
  std::size_t views_ = 0;                                        ///< In all of those, or a few more.
  std::shared_ptr<const Routing> routing_;                       ///< Null if it is out of date.
};

}  // namespace mocapd
