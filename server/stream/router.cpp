#include "stream/router.hpp"

#include <algorithm>
#include <limits>

#include "config/character_settings.hpp"

namespace mocapd {

namespace {

constexpr std::size_t kViewsAtATime = 32;  ///< They take about a millisecond.
/// For a subscription that is being replaced, whose old views still count.
constexpr std::size_t kSpareViews = kMostCharacters;

/// Over UDP, a subscriber whose characters come and go would otherwise gather figures that have lost their farewell.
constexpr int kFarewellsFromAVicinity = 3;

}  // namespace

void Router::set_members(const std::map<SubscriberId, Subscriptions::Member>& members) {
  routing_.reset();
  std::erase_if(members_, [&](const auto& entry) { return !members.contains(entry.first); });
  for (const auto& [id, wanted] : members) {
    Member& member = members_[id];
    member.wanted = wanted.nearby;
    if (member.outlet && member.subscription == wanted.subscription) continue;

    // A new subscription starts with all of its descriptions.
    member = {.outlet = wanted.outlet,
              .subscription = wanted.subscription,
              .wanted = wanted.nearby,
              .farewells = std::move(member.farewells)};
    start_gathering(member);
  }
}

void Router::set_roster(std::shared_ptr<const Roster> roster, const TickPlan::Step& on_air) {
  if (roster == roster_) return;
  const std::shared_ptr<const Roster> before = std::exchange(roster_, std::move(roster));
  entries_.clear();
  for (const RosterEntry& entry : *roster_) entries_[entry.id] = &entry;
  if (!fit_characters(*before, on_air)) return;

  routing_.reset();
  for (auto& [id, member] : members_) {
    start_gathering(member);
    std::size_t new_views = std::numeric_limits<std::size_t>::max();
    if (member.has_joined) gather(member, new_views);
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

bool Router::is_in_sight(const Member& member, CharacterId character) const {
  return characters_.contains(character) && includes(member.nearby, character);
}

void Router::start_gathering(Member& member) {
  member.gathering = Member::Gathering{member.wanted};
  for (const std::shared_ptr<Feed>& feed : *member.feeds) member.gathering->known[feed->view.get()] = feed;
}

bool Router::serve_joiners() {
  std::size_t new_views = kViewsAtATime;
  bool needs_more = false;
  auto next = members_.lower_bound(next_served_);
  for (std::size_t left = members_.size(); left > 0; --left, ++next) {
    if (next == members_.end()) next = members_.begin();
    Member& member = next->second;
    if (!member.gathering && member.wanted != member.nearby) start_gathering(member);
    if (member.gathering && new_views > 0) next_served_ = next->first + 1;
    if (member.gathering) gather(member, new_views);
    needs_more = needs_more || member.gathering || member.wanted != member.nearby;
  }
  return needs_more;
}

const RosterEntry* Router::next_entry(const Member::Gathering& gathering) const {
  if (!gathering.nearby) return &(*roster_)[gathering.next];
  const auto found = entries_.find((*gathering.nearby)[gathering.next]);
  return found == entries_.end() ? nullptr : found->second;
}

void Router::gather(Member& member, std::size_t& new_views) {
  Member::Gathering& gathering = *member.gathering;
  const std::size_t end = gathering.nearby ? gathering.nearby->size() : roster_->size();
  for (; member.subscription && gathering.next < end; ++gathering.next) {
    const RosterEntry* entry = next_entry(gathering);
    if (entry == nullptr || !member.subscription->takes(entry->name)) continue;
    CharacterViews& character = characters_[entry->id];
    const bool is_new = !character.has_view_for(*member.subscription);
    if (is_new && new_views == 0) return;

    // Characters that came after the subscription may take the server to its limit.
    if (is_new && views_ >= Subscriptions::kMostViews + kSpareViews) {
      gathering.lacks_some = true;
      continue;
    }
    const std::shared_ptr<View> view = character.view_for(*member.subscription, factory_);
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
  member.nearby = member.gathering->nearby;
  const int farewells = member.nearby && member.outlet->takes_datagrams() ? kFarewellsFromAVicinity : 1;
  for (const std::shared_ptr<Feed>& feed : *member.feeds) {
    const CharacterId character = feed->view->character();
    if (!is_in_sight(member, character) && !member.subscription->maker) member.farewells.add(character, farewells);
  }
  member.feeds = std::make_shared<const Feeds>(std::move(member.gathering->feeds));
  member.has_joined = true;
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

  std::vector<Watched> watched;
  for (const RosterEntry& entry : *roster_) {
    CharacterViews& character = characters_[entry.id];
    Watched::Encodings encodings = character.keep(uses);
    if (!encodings.empty())
      watched.push_back({entry.id, character.rig(), std::move(encodings), character.evaluation()});
  }
  routing->posing = std::make_unique<Posing>(std::move(watched), threads_);
  views_ = uses.size();
  factory_.forget_unused();
  routing_ = std::move(routing);
  return routing_;
}

bool Router::say_farewells(Clock::Time now) {
  bool has_more = false;
  for (auto& entry : members_) {
    Member& member = entry.second;
    if (member.farewells.empty()) continue;
    member.farewells.say(*member.outlet, context_.run_id, now, [&](CharacterId id) { return is_in_sight(member, id); });
    has_more = has_more || !member.farewells.empty();
  }
  return has_more;
}

}  // namespace mocapd
