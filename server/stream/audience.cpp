#include "stream/audience.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace mocapd {

std::size_t Audience::subscribers() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(members_, [](const auto& entry) { return entry.second.subscription.has_value(); }));
}

SubscriberId Audience::admit(Destination destination) {
  changed_ = true;
  members_.emplace(next_subscriber_, Member{std::move(destination)});
  return next_subscriber_++;
}

void Audience::dismiss(SubscriberId id) { changed_ = members_.erase(id) > 0 || changed_; }

void Audience::subscribe(SubscriberId id, std::optional<Subscription> subscription) {
  Member& member = members_.at(id);
  if (member.subscription == subscription) return;
  member.subscription = std::move(subscription);
  member.feeds = std::make_shared<Feeds>();  // A new subscription starts with all of its descriptions.
  member.is_stale = changed_ = true;
}

void Audience::describe_again(SubscriberId id, ViewId view) {
  for (const std::shared_ptr<Feed>& feed : *members_.at(id).feeds) {
    if (feed->view->id() == view) feed->needs_description = true;
  }
}

bool Audience::recast(const Cast& cast) {
  bool any = roles_.size() != cast.size();
  roles_.resize(cast.size());
  for (std::size_t index = 0; index < cast.size(); ++index) {
    if (roles_[index].body == cast[index]->body) continue;
    roles_[index] = {cast[index]->body};
    any = true;
  }
  return any;
}

std::shared_ptr<View> Audience::view_of(std::size_t cast_index, const Character& character, wire::Format format) {
  Role& role = roles_[cast_index];
  if (!role.puppet) role.puppet = std::make_shared<Puppet>(role.body);
  std::shared_ptr<View>& view = role.views[format];
  if (!view) view = std::make_shared<View>(next_view_++, character, format, context_);
  return view;
}

void Audience::refresh_feeds(Member& member, const Cast& cast) {
  std::unordered_map<const View*, std::shared_ptr<Feed>> known;
  for (const std::shared_ptr<Feed>& feed : *member.feeds) known[feed->view.get()] = feed;

  auto feeds = std::make_shared<Feeds>();
  std::size_t bytes_a_tick = 0;
  for (std::size_t index = 0; member.subscription && index < cast.size(); ++index) {
    const Subscription& wanted = *member.subscription;
    if (!cast[index]->body || (!wanted.characters.empty() && !wanted.characters.contains(cast[index]->name))) continue;
    const std::shared_ptr<View> view = view_of(index, *cast[index], wanted.format);
    feeds->push_back(known.contains(view.get()) ? known[view.get()] : std::make_shared<Feed>(view));
    bytes_a_tick += view->most_frame_bytes();
  }
  if (const auto* outlet = std::get_if<std::shared_ptr<TcpOutlet>>(&member.destination)) {
    (*outlet)->fit_buffer(bytes_a_tick);
  }
  member.feeds = std::move(feeds);
  member.is_stale = false;
}

std::shared_ptr<const Routing> Audience::routing(const Cast& cast) {
  const bool new_bodies = recast(cast);
  if (!std::exchange(changed_, false) && !new_bodies) return routing_;

  auto routing = std::make_shared<Routing>();
  std::unordered_map<const View*, bool> goes_over_udp;
  for (auto& [id, member] : members_) {
    if (member.is_stale || new_bodies) refresh_feeds(member, cast);
    const UdpPeer* peer = std::get_if<UdpPeer>(&member.destination);
    for (const std::shared_ptr<Feed>& feed : *member.feeds) goes_over_udp[feed->view.get()] |= peer != nullptr;
    if (peer) {
      routing->udp.push_back({*peer, member.feeds});
    } else {
      routing->tcp.push_back({std::get<std::shared_ptr<TcpOutlet>>(member.destination), member.feeds});
    }
  }

  for (std::size_t index = 0; index < roles_.size(); ++index) {
    Role& role = roles_[index];
    std::erase_if(role.views, [&](const auto& entry) { return !goes_over_udp.contains(entry.second.get()); });
    if (role.views.empty()) continue;
    Routing::Watched& watched = routing->watched.emplace_back(Routing::Watched{index, role.puppet});
    for (const auto& [format, view] : role.views) watched.encodings.push_back({view, goes_over_udp[view.get()]});
  }
  return routing_ = std::move(routing);
}

}  // namespace mocapd
