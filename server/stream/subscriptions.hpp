#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "engine/outlet.hpp"
#include "stream/roster.hpp"
#include "stream/subscription.hpp"
#include "stream/vicinity.hpp"
#include "wire/wire.hpp"

namespace mocapd {

/// A subscription that cannot be granted.
class Refusal : public std::runtime_error {
 public:
  Refusal(wire::ErrorCode error_code, const std::string& message) : std::runtime_error(message), code(error_code) {}

  wire::ErrorCode code;
};

/// Who is connected and what each has asked for. Every method is quick, since the network thread waits for it.
/// One thread uses it at a time.
class Subscriptions {
 public:
  static constexpr std::size_t kMostSubscribers = 4096;
  static constexpr std::size_t kMostOptionSets = 256;
  static constexpr std::size_t kMostViews = 131'072;
  static constexpr std::size_t kMostVicinities = 1024;

  struct Member {
    std::shared_ptr<Outlet> outlet;
    std::shared_ptr<const Subscription> subscription;  ///< Each new one is another object. Null if it has none.
    std::optional<Vicinity> vicinity;                  ///< Only one that has a subscription may have this.
    Nearby nearby;

    bool is_subscriber() const { return subscription && carries_subscribers(outlet->transport()); }
  };

  /// Is told when a member becomes a subscriber, and when it stops being one.
  using Watcher = std::function<void(SubscriberId id, const Outlet& outlet, bool joined)>;

  void watch(Watcher watcher) { watcher_ = std::move(watcher); }

  const std::map<SubscriberId, Member>& members() const { return members_; }
  bool is_full() const { return members_.size() >= kMostSubscribers; }

  /// Room for the largest frame of any character, so that the tick thread need not allocate for a reader that stalls.
  std::size_t usual_message_bytes() const;

  SubscriberId add(std::shared_ptr<Outlet> outlet);
  void remove(SubscriberId id);

  /// Throws Refusal if a subscriber cannot have this. It can always repeat what it has.
  void check(std::optional<SubscriberId> id, const Subscription& wanted) const;

  /// Starts, replaces or, with nothing, ends a subscription. Repeating the current one changes only its vicinity.
  /// A new one that has a vicinity gets no character until `set_nearby`.
  void subscribe(SubscriberId id, std::optional<Subscription> subscription,
                 const std::optional<Vicinity>& vicinity = std::nullopt);

  /// Throws Refusal if a subscriber cannot have this.
  void check_vicinity(std::optional<SubscriberId> id, const std::optional<Vicinity>& wanted) const;
  /// Of a member that has a subscription. Its characters change when `set_nearby` has been told who is there.
  void set_vicinity(SubscriberId id, const std::optional<Vicinity>& vicinity);
  std::map<SubscriberId, Member> members_with_vicinity() const;
  /// It does nothing if the member has gone, or no longer has a vicinity.
  void set_nearby(SubscriberId id, Nearby nearby);

  /// The characters that subscriptions are checked against.
  const std::shared_ptr<const Roster>& roster() const { return roster_; }
  void set_roster(std::shared_ptr<const Roster> roster) { roster_ = std::move(roster); }

  bool has_changed() const { return changed_; }
  /// The members, if they have changed since the last call.
  std::optional<std::map<SubscriberId, Member>> take_changes();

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

  Watcher watcher_;
  std::map<SubscriberId, Member> members_;
  std::set<SubscriberId> with_vicinity_;
  std::map<ViewOptions, Demand> demands_;
  std::shared_ptr<const Roster> roster_ = std::make_shared<const Roster>();
  bool changed_ = false;
  SubscriberId next_subscriber_ = 1;
};

}  // namespace mocapd
