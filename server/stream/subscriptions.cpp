#include "stream/subscriptions.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kSpareViews = 4096;  ///< For a subscription that is being replaced, whose old views still count.
constexpr std::size_t kMostIdsAFarewell = 100;  ///< So that one fits the smallest datagram.

const Skeleton* skeleton_of(const Track& track) {
  for (const Track::Step& step : track.steps) {
    if (step.character && step.character->body) return &step.character->body->skeleton;
  }
  return nullptr;
}

}  // namespace

std::size_t Subscriptions::usual_message_bytes() const {
  std::size_t joints = 0;
  for (const Track& track : *tick_plan_) {
    if (const Skeleton* skeleton = skeleton_of(track)) joints = std::max(joints, skeleton->size());
  }
  return 512 + joints * 9 * sizeof(float);
}

SubscriberId Subscriptions::admit(std::shared_ptr<Outlet> outlet) {
  changed_ = true;
  members_.emplace(next_subscriber_, Member{std::move(outlet)});
  return next_subscriber_++;
}

void Subscriptions::dismiss(SubscriberId id) {
  subscribe(id, std::nullopt);
  members_.erase(id);
  farewells_.erase(id);
  changed_ = true;
}

void Subscriptions::check(std::optional<SubscriberId> id, const Subscription& wanted) const {
  const Subscription* current = id && members_.at(*id).subscription ? &*members_.at(*id).subscription : nullptr;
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
  for (const Track& track : *tick_plan_) {
    if (!wanted.characters.empty()) characters.insert(track.name);
    const Skeleton* skeleton = skeleton_of(track);
    if (skeleton == nullptr || wanted.options.joints.empty() || !wanted.takes(track.name)) continue;
    for (const Joint& joint : skeleton->joints) joints.insert(joint.name);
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
    return demand.for_all > 0 ? tick_plan_->size() : demand.by_name.size();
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

void Subscriptions::subscribe(SubscriberId id, std::optional<Subscription> subscription) {
  Member& member = members_.at(id);
  if (member.subscription == subscription) return;
  const bool was_subscriber = member.is_subscriber();
  if (member.subscription) note_demand(*member.subscription, false);
  if (subscription) note_demand(*subscription, true);
  member.subscription = std::move(subscription);
  member.feeds = std::make_shared<Feeds>();  // A new subscription starts with all of its descriptions.
  member.is_stale = changed_ = true;
  if (watcher_ && member.is_subscriber() != was_subscriber) watcher_(id, *member.outlet, !was_subscriber);
}

void Subscriptions::describe_again(SubscriberId id, ViewId view) {
  for (const std::shared_ptr<Feed>& feed : *members_.at(id).feeds) {
    if (feed->view->id() == view) feed->needs_description = true;
  }
}

bool Subscriptions::follow_plan(std::shared_ptr<const TickPlan> tick_plan) {
  if (tick_plan == tick_plan_) return false;
  bool any = !std::ranges::equal(*tick_plan, *tick_plan_, {}, &Track::id, &Track::id);
  tick_plan_ = std::move(tick_plan);
  if (any) {
    std::map<CharacterId, CharacterViews> all_views;
    for (const Track& track : *tick_plan_) all_views.insert(views_.extract(track.id));
    views_ = std::move(all_views);
  }
  for (const Track& track : *tick_plan_) any = views_[track.id].fit(track) || any;
  return any;
}

void Subscriptions::refresh_feeds(SubscriberId id, Member& member, std::size_t& views) {
  std::unordered_map<const View*, std::shared_ptr<Feed>> known;
  for (const std::shared_ptr<Feed>& feed : *member.feeds) {
    known[feed->view.get()] = feed;
    const CharacterId character = feed->view->character();
    if (!views_.contains(character) && !member.subscription->maker) farewells_[id].push_back(character);
  }

  auto feeds = std::make_shared<Feeds>();
  std::size_t bytes = 0;
  bool lacks_some = false;
  for (const Track& track : *tick_plan_) {
    if (!member.subscription || !member.subscription->takes(track.name)) continue;
    CharacterViews& character_views = views_[track.id];
    const bool is_new = !character_views.has_view_for(*member.subscription);
    lacks_some = lacks_some || (is_new && views >= kMostViews + kSpareViews);
    if (is_new && views >= kMostViews + kSpareViews) continue;
    const std::shared_ptr<View> view = character_views.view_for(*member.subscription, context_, next_view_);
    if (!view) continue;
    views += is_new ? 1 : 0;
    feeds->push_back(known.contains(view.get()) ? known[view.get()] : std::make_shared<Feed>(view));
    bytes += view->most_frame_bytes();
  }
  if (lacks_some && member.is_subscriber()) {
    member.outlet->reply(encode_error(wire::ErrorCode::LimitReached,
                                      "the server has too many views, so some characters are left out",
                                      context_.run_id));
  }
  member.outlet->expect(bytes,
                        context_.rate.time_of(member.subscription ? member.subscription->options.rate_divisor : 1));
  member.feeds = std::move(feeds);
  member.is_stale = false;
}

Broadcast Subscriptions::route(std::shared_ptr<const TickPlan> tick_plan) {
  const bool has_new_bodies = follow_plan(std::move(tick_plan));
  if (!std::exchange(changed_, false) && !has_new_bodies) return {tick_plan_, routing_};

  auto routing = std::make_shared<Routing>();
  std::map<const View*, bool> as_datagrams;
  std::size_t views = 0;
  for (const auto& [id, character_views] : views_) views += character_views.views();
  for (auto& [id, member] : members_) {
    if (member.is_stale || has_new_bodies) refresh_feeds(id, member, views);
    const bool datagrams = member.outlet->takes_datagrams();
    for (const std::shared_ptr<Feed>& feed : *member.feeds) as_datagrams[feed->view.get()] |= datagrams;
    (datagrams ? routing->datagram_routes : routing->other_routes).push_back({member.outlet, member.feeds});
  }
  std::map<const Capture*, std::shared_ptr<PoseWorkspace>> workspaces;
  for (std::size_t index = 0; index < tick_plan_->size(); ++index) {
    CharacterViews& character_views = views_[(*tick_plan_)[index].id];
    std::vector<Routing::Encoding> encodings = character_views.keep(as_datagrams);
    if (encodings.empty()) continue;
    std::shared_ptr<PoseWorkspace>& workspace = workspaces[character_views.rig().get()];
    if (!workspace) workspace = std::make_shared<PoseWorkspace>(character_views.rig());
    routing->watched.push_back({index, workspace, std::move(encodings)});
  }
  routing_ = std::move(routing);
  return {tick_plan_, routing_};
}

void Subscriptions::say_farewells() {
  for (auto& [id, characters] : std::exchange(farewells_, {})) {
    std::erase_if(characters, [&](CharacterId character) { return views_.contains(character); });
    Outlet& outlet = *members_.at(id).outlet;
    for (std::span<const CharacterId> rest = characters; !rest.empty();) {
      const std::size_t count = outlet.takes_datagrams() ? std::min(rest.size(), kMostIdsAFarewell) : rest.size();
      outlet.reply(encode_farewell(rest.first(count), context_.run_id));
      rest = rest.subspan(count);
    }
  }
}

}  // namespace mocapd
