#include "stage/draft.hpp"

#include <utility>

#include <fmt/format.h>

#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

std::uint64_t take_id(std::vector<std::uint64_t>& reserved, std::size_t& used, std::atomic<std::uint64_t>& next) {
  if (used == reserved.size()) reserved.push_back(next++);
  return reserved[used++];
}

/// Where the figure is, beneath any pose that it holds.
Place place_of(const Playback& playback, Tick tick) {
  const AlignmentPose alignment = playback.alignment_at(tick);
  return {alignment.position.x, alignment.position.y,
          to_degrees(turn_between(forward_alignment(playback.timeline().rig()), alignment, Match::Heading))};
}

}  // namespace

ItemId Draft::new_item_id() { return take_id(ids_.items, item_ids_used_, context_.next_item_id); }

void Draft::create(CharacterSettings settings, Since since) {
  if (character_named(cast_, settings.name) != nullptr) {
    throw InputError(Fault::Conflict, "another character is named " + in_quotes(settings.name), "character");
  }
  if (cast_.size() == kMostCharacters) {
    throw InputError(Fault::Limit, fmt::format("the stage has its limit of {} characters", kMostCharacters));
  }
  Character character{0, settings.name, settings.place, settings.autoplay, settings.rename, settings.relaxed_hands};
  std::vector<Item>& items = settings.playlist.items;
  if (settings.rig || !items.empty()) {
    const LibraryClip& rig = *under_path(settings.rig ? "rig" : "playlist.items[0].clip",
                                         [&] { return &library_.find(settings.rig ? *settings.rig : items[0].clip); });
    character.take_rig(rig.name, rig.capture);
    character.playlist_revision = 1;
  }
  for (Item& item : items) item.id = new_item_id();
  const Start start = since == Since::Now ? Start::Afresh : Start::FromTickZero;
  under_path("playlist", [&] { give_playlist(character, std::move(settings.playlist), start); });
  character.id = static_cast<CharacterId>(take_id(ids_.characters, character_ids_used_, context_.next_character_id));
  cast_.push_back(std::make_shared<Character>(std::move(character)));
}

void Draft::remove(std::size_t index) { cast_.erase(cast_.begin() + static_cast<std::ptrdiff_t>(index)); }

void Draft::place(std::size_t index, std::optional<double> x, std::optional<double> z, std::optional<double> yaw) {
  alter(index, [&](Character& character) {
    const Place now = character.playback ? place_of(*character.playback, tick_) : character.place.value_or(Place());
    const Place& to = character.place.emplace(Place{x.value_or(now.x), z.value_or(now.z), yaw.value_or(now.yaw)});
    if (!character.playback) return;
    const Placement move = Placement::taking({now.x, now.z}, {to.x, to.z}, to_radians(to.yaw - now.yaw));
    character.take_playback(character.playback->moved(move, character.home_for(character.playback->timeline())));
  });
}

void Draft::set_playlist(std::size_t index, Playlist playlist) {
  for (Item& item : playlist.items) item.id = new_item_id();
  revise(index, std::move(playlist), Start::Afresh);
}

void Draft::edit_playlist(std::size_t index, Playlist playlist) {
  revise(index, std::move(playlist), Start::FromSameMoment);
}

void Draft::refresh_clips(std::size_t index) {
  Playlist playlist = *cast_[index]->playlist;
  for (Item& item : playlist.items) {
    const LibraryClip* clip = library_.by_file(item.capture->file_name);
    if (clip != nullptr && clip->capture) item.capture = clip->capture;
  }
  if (playlist == *cast_[index]->playlist) return;
  alter(index, [&](Character& character) { give_playlist(character, std::move(playlist), Start::FromSameMoment); });
}

ItemId Draft::interrupt(std::size_t index, Item item, std::optional<double> blend) {
  item.id = new_item_id();
  alter(index, [&](Character& character) {
    const auto interlude = compile(character, {.items = {item}, .in_place = character.playlist->in_place});
    character.take_playback(character.playback->interrupted(tick_, interlude, blend));
  });
  return item.id;
}

void Draft::change_playback(std::size_t index, const std::function<Playback(const Playback&, Tick)>& change) {
  alter(index, [&](Character& character) { character.take_playback(change(*character.playback, tick_)); });
}

void Draft::set_revision(std::size_t index, std::uint64_t revision) {
  alter(index, [&](Character& character) { character.playlist_revision = revision; });
}

void Draft::alter(std::size_t index, const std::function<void(Character&)>& change) {
  const std::shared_ptr<const Character> before = cast_[index];
  if (earlier_ != nullptr && earlier_->steps.contains(before.get())) {
    cast_[index] = earlier_->steps.at(before.get()).after;
    if (cast_[index]->playback && cast_[index]->playlist != before->playlist)
      keep(cast_[index]->playback->shared_timeline());
  } else {
    auto after = std::make_shared<Character>(*before);
    change(*after);
    cast_[index] = std::move(after);
  }
  cache_.steps[before.get()] = {before, cast_[index]};
}

void Draft::keep(const std::shared_ptr<const Timeline>& timeline) {
  constexpr std::size_t kPlaysAnItem = 20;  // They take about the same memory.
  cache_.items += timeline->items().size() + timeline->plays() / kPlaysAnItem;
  cache_.timelines.push_back(timeline);
  if (cache_.items <= most_items_) return;
  throw InputError(Fault::Limit,
                   "this change and the scheduled ones compile too many items; put a playlist's ops in one edit");
}

std::shared_ptr<const Timeline> Draft::compile(const Character& character, Playlist playlist) {
  std::shared_ptr<const Timeline> timeline =
      context_.compiler.compile(library_, character.body->rig, std::move(playlist),
                                character.relaxed_hands ? IdleFingers::Relaxed : IdleFingers::Straight);
  keep(timeline);
  return timeline;
}

void Draft::give_playlist(Character& character, Playlist playlist, Start start) {
  if (!character.body && playlist.items.empty()) {
    character.playlist = std::make_shared<Playlist>(std::move(playlist));
    return;
  }
  if (!character.body) {
    const LibraryClip& rig = *under_path("items[0].clip", [&] { return &library_.find(playlist.items[0].clip); });
    character.take_rig(rig.name, rig.capture);
  }
  const std::shared_ptr<const Timeline> timeline = compile(character, std::move(playlist));
  const Placement home = character.home_for(*timeline);
  const Tick first = start == Start::FromTickZero ? 0 : tick_;
  if (!character.playback) return character.take_playback({timeline, home, context_.rate, first, !character.autoplay});
  character.take_playback(start == Start::Afresh ? character.playback->replaced(tick_, timeline, home)
                                                 : character.playback->edited(tick_, timeline, home));
}

void Draft::revise(std::size_t index, Playlist playlist, Start start) {
  alter(index, [&](Character& character) {
    give_playlist(character, std::move(playlist), start);
    ++character.playlist_revision;
  });
}

}  // namespace mocapd
