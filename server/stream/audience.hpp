#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <variant>

#include "stream/routing.hpp"

namespace mocapd {

using SubscriberId = std::uint64_t;

struct Subscription {
  std::set<std::string> characters;  ///< Empty means all, including later ones.
  wire::Format format = wire::Format::Segments;

  bool operator==(const Subscription&) const = default;
};

/// Who is connected and what each has asked for, from which it works out the Routing. The network thread owns it.
class Audience {
 public:
  static constexpr std::size_t kMostSubscribers = 4096;

  using Destination = std::variant<std::shared_ptr<TcpOutlet>, UdpPeer>;

  explicit Audience(const StreamContext& context) : context_(context) {}

  bool is_full() const { return members_.size() >= kMostSubscribers; }

  /// How many have a subscription.
  std::size_t subscribers() const;

  SubscriberId admit(Destination destination);
  void dismiss(SubscriberId id);

  /// Starts, replaces or, with nothing, ends a subscription. Repeating the current one changes nothing.
  void subscribe(SubscriberId id, std::optional<Subscription> subscription);

  /// Has a view's description sent again, if the subscriber takes that view.
  void describe_again(SubscriberId id, ViewId view);

  /// Whether `routing` would give another result for the same cast.
  bool has_changed() const { return changed_; }

  /// The same object as last time, unless the audience or some character's body has changed.
  std::shared_ptr<const Routing> routing(const Cast& cast);

 private:
  struct Member {
    Destination destination;
    std::optional<Subscription> subscription;
    std::shared_ptr<const Feeds> feeds = std::make_shared<Feeds>();
    bool is_stale = true;  ///< Its feeds may not match its subscription.
  };

  /// What exists for one character's body, and carries over from one routing to the next.
  struct Role {
    std::shared_ptr<const Body> body;
    std::shared_ptr<Puppet> puppet;
    std::map<wire::Format, std::shared_ptr<View>> views;
  };

  /// True if any body is new.
  bool recast(const Cast& cast);
  void refresh_feeds(Member& member, const Cast& cast);
  std::shared_ptr<View> view_of(std::size_t cast_index, const Character& character, wire::Format format);

  StreamContext context_;
  std::map<SubscriberId, Member> members_;
  std::vector<Role> roles_;  ///< In the order of the cast.
  std::shared_ptr<const Routing> routing_;
  bool changed_ = true;
  SubscriberId next_subscriber_ = 1;
  ViewId next_view_ = 1;
};

}  // namespace mocapd
