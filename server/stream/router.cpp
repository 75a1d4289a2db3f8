#include "stream/router.hpp"

#include <algorithm>
#include <limits>

namespace mocapd {

namespace {

constexpr std::size_t kViewsAtATime = 32;  ///< They take about a millisecond.
constexpr std::size_t kSpareViews = 4096;  ///< For a subscription that is being replaced, whose old views still count.
constexpr std::size_t kMostIdsAFarewell = 100;  ///< So that one fits the smallest datagram.

}  // namespace

void Router::set_members(const std::map<SubscriberId, Subscriptions::Member>& members) {
  routing_.reset();
  const auto has_left = [&](const auto& entry) { return !members.contains(entry.first); };
  std::erase_if(members_, has_left);
  std::erase_if(farewells_, has_left);
  for (const auto& [id, wanted] : members) {
    Member& member = members_[id];
    if (member.outlet && member.subscription == wanted.subscription) continue;
    member = {wanted.outlet, wanted.subscription};  // A new subscription starts with all of its descriptions.
    member.gathering = Member::Gathering{};
  }
}

void Router::set_roster(std::shared_ptr<const Roster> roster, const TickPlan::Step& on_air) {
  if (roster == roster_) return;
  const std::shared_ptr<const Roster> before = std::exchange(roster_, std::move(roster));
  if (!fit_characters(*before, on_air)) return;

  routing_.reset();
  for (auto& [id, member] : members_) {
    if (member.gathering) {
      member.gathering = Member::Gathering{};
    } else {
      gather_again(id, member);
    }
  }
}

bool Router::fit_characters(const Roster& before, const TickPlan::Step& on_air) {
  bool has_changed = !std::ranges::equal(*roster_, before, {}, &RosterEntry::id, &RosterEntry::id);
  if (has_changed) {
    std::unordered_map<CharacterId, CharacterViews> kept;
    for (const RosterEntry& entry : *roster_) kept.insert(characters_.extract(entry.id));
    characters_ = std::move(kept);
  }
  views_ = 0;
  for (const RosterEntry& entry : *roster_) {
    CharacterViews& character = characters_[entry.id];
    has_changed = character.fit(entry, on_air) || has_changed;
    views_ += character.views();
  }
  return has_changed;
}

void Router::gather_again(SubscriberId id, Member& member) {
  member.gathering = Member::Gathering{};
  for (const std::shared_ptr<Feed>& feed : *member.feeds) {
    member.gathering->known[feed->view.get()] = feed;
    const CharacterId character = feed->view->character();
    if (!characters_.contains(character) && !member.subscription->maker) farewells_[id].push_back(character);
  }
  std::size_t new_views = std::numeric_limits<std::size_t>::max();
  gather(member, new_views);
}

bool Router::serve_joiners() {
  std::size_t new_views = kViewsAtATime;
  bool needs_more = false;
  for (auto& [id, member] : members_) {
    if (member.gathering) gather(member, new_views);
    needs_more = needs_more || member.gathering;
  }
  return needs_more;
}

void Router::gather(Member& member, std::size_t& new_views) {
  Member::Gathering& gathering = *member.gathering;
  for (; member.subscription && gathering.next < roster_->size(); ++gathering.next) {
    const RosterEntry& entry = (*roster_)[gathering.next];
    if (!member.subscription->takes(entry.name)) continue;
    CharacterViews& character = characters_[entry.id];
    const bool is_new = !character.has_view_for(*member.subscription);
    if (is_new && new_views == 0) return;

    // Characters that came after the subscription may take the server to its limit.
    if (is_new && views_ >= Subscriptions::kMostViews + kSpareViews) {
      gathering.lacks_some = true;
      continue;
    }
    const std::shared_ptr<View> view = character.view_for(*member.subscription, context_, next_view_);
    if (!view) continue;
    views_ += is_new ? 1 : 0;
    new_views -= is_new ? 1 : 0;
    const auto known = gathering.known.find(view.get());
    gathering.feeds.push_back(known != gathering.known.end() ? known->second : std::make_shared<Feed>(view));
  }
  finish_gathering(member);
}

void Router::finish_gathering(Member& member) {
  if (member.gathering->lacks_some && carries_subscribers(member.outlet->transport())) {
    member.outlet->reply(encode_error(wire::ErrorCode::LimitReached,
                                      "the server has too many views, so some characters are left out",
                                      context_.run_id));
  }
  member.feeds = std::make_shared<const Feeds>(std::move(member.gathering->feeds));
  member.gathering.reset();
  routing_.reset();

  std::size_t bytes = 0;
  for (const std::shared_ptr<Feed>& feed : *member.feeds) bytes += feed->view->most_frame_bytes();
  member.outlet->expect(bytes,
                        context_.rate.time_of(member.subscription ? member.subscription->options.rate_divisor : 1));
}

std::shared_ptr<const Routing> Router::routing() {
  if (routing_) return routing_;

  auto routing = std::make_shared<Routing>();
  ViewUses uses;
  const auto note = [&](const Feeds& feeds, ViewUse use) {
    for (const std::shared_ptr<Feed>& feed : feeds) uses[feed->view.get()] = std::max(uses[feed->view.get()], use);
  };
  for (const auto& [id, member] : members_) {
    const bool takes_datagrams = member.outlet->takes_datagrams();
    note(*member.feeds, takes_datagrams ? ViewUse::AsDatagrams : ViewUse::AsMessages);
    if (member.gathering) note(member.gathering->feeds, ViewUse::Soon);
    (takes_datagrams ? routing->datagram_routes : routing->other_routes).push_back({member.outlet, member.feeds});
  }

  std::map<const Rig*, std::shared_ptr<PoseWorkspace>> workspaces;
  for (const RosterEntry& entry : *roster_) {
    CharacterViews& character = characters_[entry.id];
    std::vector<Routing::Encoding> encodings = character.keep(uses);
    if (encodings.empty()) continue;
    std::shared_ptr<PoseWorkspace>& workspace = workspaces[character.rig().get()];
    if (!workspace) workspace = std::make_shared<PoseWorkspace>(character.rig());
    routing->watched.push_back({entry.id, workspace, std::move(encodings)});
  }
  views_ = uses.size();
  routing_ = std::move(routing);
  return routing_;
}

void Router::say_farewells() {
  for (auto& [id, characters] : std::exchange(farewells_, {})) {
    std::erase_if(characters, [&](CharacterId character) { return characters_.contains(character); });
    Outlet& outlet = *members_.at(id).outlet;
    for (std::span<const CharacterId> rest = characters; !rest.empty();) {
      const std::size_t count = outlet.takes_datagrams() ? std::min(rest.size(), kMostIdsAFarewell) : rest.size();
      outlet.reply(encode_farewell(rest.first(count), context_.run_id));
      rest = rest.subspan(count);
    }
  }
}

}  // namespace mocapd
