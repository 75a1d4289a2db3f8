#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "engine/outlet.hpp"
#include "stream/roster.hpp"
#include "stream/subscription.hpp"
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
  static constexpr std::size_t kMostViews = 16'384;

  struct Member {
    std::shared_ptr<Outlet> outlet;
    std::shared_ptr<const Subscription> subscription;  ///< Each new one is another object. Null if it has none.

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

  /// Starts, replaces or, with nothing, ends a subscription. Repeating the current one changes nothing.
  void subscribe(SubscriberId id, std::optional<Subscription> subscription);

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
  std::map<ViewOptions, Demand> demands_;
  std::shared_ptr<const Roster> roster_ = std::make_shared<const Roster>();
  bool changed_ = false;
  SubscriberId next_subscriber_ = 1;
};

}  // namespace mocapd
