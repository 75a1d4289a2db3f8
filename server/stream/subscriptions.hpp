#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "stream/character_views.hpp"
#include "wire/wire.hpp"

namespace mocapd {

using SubscriberId = std::uint64_t;

/// A subscription that cannot be granted.
class Refusal : public std::runtime_error {
 public:
  Refusal(wire::ErrorCode error_code, const std::string& message) : std::runtime_error(message), code(error_code) {}

  wire::ErrorCode code;
};

/// Who is connected and what each has asked for, from which it works out the Routing. One thread uses it at a time.
class Subscriptions {
 public:
  static constexpr std::size_t kMostSubscribers = 4096;
  static constexpr std::size_t kMostOptionSets = 256;
  static constexpr std::size_t kMostViews = 16'384;

  struct Member {
    std::shared_ptr<Outlet> outlet;
    std::optional<Subscription> subscription;
    std::shared_ptr<const Feeds> feeds = std::make_shared<Feeds>();
    bool is_stale = true;  ///< Its feeds may not match its subscription.

    bool is_subscriber() const { return subscription && carries_subscribers(outlet->transport()); }
  };

  /// Is told when a member becomes a subscriber, and when it stops being one.
  using Watcher = std::function<void(SubscriberId id, const Outlet& outlet, bool joined)>;

  explicit Subscriptions(const StreamContext& context) : context_(context) {}

  void watch(Watcher watcher) { watcher_ = std::move(watcher); }

  const std::map<SubscriberId, Member>& members() const { return members_; }
  bool is_full() const { return members_.size() >= kMostSubscribers; }

  /// Room for the largest frame of any character, so that the tick thread need not allocate for a reader that stalls.
  std::size_t usual_message_bytes() const;

  SubscriberId admit(std::shared_ptr<Outlet> outlet);
  void dismiss(SubscriberId id);

  /// Throws Refusal if a subscriber cannot have this. It can always repeat what it has.
  void check(std::optional<SubscriberId> id, const Subscription& wanted) const;

  /// Starts, replaces or, with nothing, ends a subscription. Repeating the current one changes nothing.
  void subscribe(SubscriberId id, std::optional<Subscription> subscription);

  /// Has a view's description sent again, if the subscriber takes that view.
  void describe_again(SubscriberId id, ViewId view);

  /// Whether `route` would give another routing for the same tick plan.
  bool has_changed() const { return changed_; }

  /// The routing is the same object as last time, unless the subscriptions, the characters or a body has changed.
  Broadcast route(std::shared_ptr<const TickPlan> tick_plan);

  /// Tells the subscribers of the characters that have left since the last call.
  void say_farewells();

 private:
  /// How many members take each character, and all of them, under one set of options.
  struct Demand {
    std::size_t members = 0;
    std::size_t for_all = 0;
    std::map<std::string, std::size_t> by_name;
  };

  void note_demand(const Subscription& subscription, bool begins);
  void check_names(const Subscription& wanted) const;
  void check_limits(const Subscription& wanted, const Subscription* replaced) const;

  /// True if the characters or any of their bodies have changed.
  bool follow_plan(std::shared_ptr<const TickPlan> tick_plan);

  /// `views` counts all that there are. Characters that arrive later may take it to the limit, and are then left out.
  void refresh_feeds(SubscriberId id, Member& member, std::size_t& views);

  StreamContext context_;
  Watcher watcher_;
  std::map<SubscriberId, Member> members_;
  std::map<ViewOptions, Demand> demands_;
  std::shared_ptr<const TickPlan> tick_plan_ = std::make_shared<TickPlan>();
  std::map<CharacterId, CharacterViews> views_;
  std::map<SubscriberId, std::vector<CharacterId>> farewells_;
  std::shared_ptr<const Routing> routing_;
  bool changed_ = true;
  SubscriberId next_subscriber_ = 1;
  ViewId next_view_ = 1;
};

}  // namespace mocapd
