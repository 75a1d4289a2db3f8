#include "stream/subscriptions.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {

std::size_t Subscriptions::usual_message_bytes() const {
  std::size_t joints = 0;
  for (const RosterEntry& entry : *roster_) {
    if (entry.body) joints = std::max(joints, entry.body->skeleton.size());
  }
  return 512 + joints * 9 * sizeof(float);
}

SubscriberId Subscriptions::add(std::shared_ptr<Outlet> outlet) {
  changed_ = true;
  members_.emplace(next_subscriber_, Member{std::move(outlet)});
  return next_subscriber_++;
}

void Subscriptions::remove(SubscriberId id) {
  subscribe(id, std::nullopt);
  members_.erase(id);

  changed_ = true;
}

void Subscriptions::check(std::optional<SubscriberId> id, const Subscription& wanted) const {
  const Subscription* current = id ? members_.at(*id).subscription.get() : nullptr;
  if (current != nullptr && *current == wanted) return;
  try {
    wanted.options.check();
  } catch (const InputError& error) {
    throw Refusal(wire::ErrorCode::Unsupported, error.what());
  }
  if (!wanted.allows_absent) check_names(wanted);
  check_limits(wanted, current);
}

void Subscriptions::check_names(const Subscription& wanted) const {
  std::set<std::string> characters;
  std::set<std::string> joints;
  for (const RosterEntry& entry : *roster_) {
    if (!wanted.characters.empty()) characters.insert(entry.name);

    if (!entry.body || wanted.options.joints.empty() || !wanted.takes(entry.name)) continue;
    for (const Joint& joint : entry.body->skeleton.joints) joints.insert(joint.name);
  }
  const auto require = [](const std::set<std::string>& names, const std::set<std::string>& known, const char* what,
                          wire::ErrorCode code) {
    for (const std::string& name : names) {
      if (known.contains(name)) continue;
      throw Refusal(code, fmt::format("no {} is named {}; {}", what, in_quotes(name),
                                      suggestion(name, std::vector(known.begin(), known.end()))));
    }
  };
  require(wanted.characters, characters, "character", wire::ErrorCode::UnknownCharacter);
  if (!joints.empty()) require(wanted.options.joints, joints, "joint", wire::ErrorCode::UnknownJoint);
}

void Subscriptions::check_limits(const Subscription& wanted, const Subscription* replaced) const {
  const auto views_for = [&](const Demand& demand) {
    return demand.for_all > 0 ? roster_->size() : demand.by_name.size();
  };
  const auto known = demands_.find(wanted.options);
  const Demand* freed =
      replaced != nullptr && replaced->options != wanted.options ? &demands_.at(replaced->options) : nullptr;
  if (freed != nullptr && freed->members > 1) freed = nullptr;
  if (known == demands_.end() && freed == nullptr && demands_.size() >= kMostOptionSets) {
    throw Refusal(wire::ErrorCode::LimitReached,
                  fmt::format("the server has its limit of {} different sets of options", kMostOptionSets));
  }
  Demand demand = known == demands_.end() ? Demand() : known->second;
  const std::size_t before = views_for(demand);
  demand.for_all += wanted.characters.empty() ? 1 : 0;
  for (const std::string& name : wanted.characters) ++demand.by_name[name];
  std::size_t views = views_for(demand) - before;
  if (views == 0) return;
  for (const auto& [options, other] : demands_) views += &other == freed ? 0 : views_for(other);
  if (views > kMostViews) {
    throw Refusal(wire::ErrorCode::LimitReached, fmt::format("the server has its limit of {} views", kMostViews));
  }
}

void Subscriptions::note_demand(const Subscription& subscription, bool begins) {
  Demand& demand = demands_[subscription.options];
  const auto note = [&](std::size_t& count) { return begins ? ++count : --count; };
  if (subscription.characters.empty()) note(demand.for_all);
  for (const std::string& name : subscription.characters) {
    if (note(demand.by_name[name]) == 0) demand.by_name.erase(name);
  }
  if (note(demand.members) == 0) demands_.erase(subscription.options);
}

void Subscriptions::subscribe(SubscriberId id, std::optional<Subscription> subscription,
                              const std::optional<Vicinity>& vicinity) {
  assert(subscription || !vicinity);
  Member& member = members_.at(id);
  set_vicinity(id, vicinity);
  if (member.subscription ? subscription == *member.subscription : !subscription) return;
  const bool was_subscriber = member.is_subscriber();
  if (member.subscription) note_demand(*member.subscription, false);
  if (subscription) note_demand(*subscription, true);
  member.subscription = subscription ? std::make_shared<const Subscription>(std::move(*subscription)) : nullptr;
  if (vicinity && !member.nearby) member.nearby = std::make_shared<const std::vector<CharacterId>>();
  changed_ = true;
  if (watcher_ && member.is_subscriber() != was_subscriber) watcher_(id, *member.outlet, !was_subscriber);
}

void Subscriptions::check_vicinity(std::optional<SubscriberId> id, const std::optional<Vicinity>& wanted) const {
  if (!wanted) return;
  const auto& [point, radius] = *wanted;
  if (!std::isfinite(point.x + point.y + point.z + radius) || radius < 0) {
    throw Refusal(wire::ErrorCode::Unsupported, "vicinity: its numbers must be finite, and its radius not negative");
  }
  if (with_vicinity_.size() >= kMostVicinities && !(id && with_vicinity_.contains(*id))) {
    throw Refusal(wire::ErrorCode::LimitReached,
                  fmt::format("the server has its limit of {} subscribers with a vicinity", kMostVicinities));
  }
}

void Subscriptions::set_vicinity(SubscriberId id, const std::optional<Vicinity>& vicinity) {
  Member& member = members_.at(id);
  member.vicinity = vicinity;
  if (vicinity) {
    with_vicinity_.insert(id);
  } else if (with_vicinity_.erase(id) > 0) {
    member.nearby.reset();
    changed_ = true;
  }
}

std::map<SubscriberId, Subscriptions::Member> Subscriptions::members_with_vicinity() const {
  std::map<SubscriberId, Member> members;
  for (const SubscriberId id : with_vicinity_) members.emplace(id, members_.at(id));
  return members;
}

void Subscriptions::set_nearby(SubscriberId id, Nearby nearby) {
  if (!with_vicinity_.contains(id)) return;
  members_.at(id).nearby = std::move(nearby);
  changed_ = true;
}

std::optional<std::map<SubscriberId, Subscriptions::Member>> Subscriptions::take_changes() {
  return std::exchange(changed_, false) ? std::optional(members_) : std::nullopt;
}

}  // namespace mocapd
