#include "stage/draft.hpp"

#include <cassert>
#include <utility>

#include <fmt/format.h>

#include "program/layers/takeovers.hpp"
#include "stage/facing.hpp"
#include "support/cancellation.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

std::uint64_t take_id(std::vector<std::uint64_t>& reserved, std::size_t& used, std::atomic<std::uint64_t>& next) {
  if (used == reserved.size()) reserved.push_back(next++);
  return reserved[used++];
}

bool is_for_lack(const InputError& error) {
  return error.fault() == Fault::UnknownItem || error.fault() == Fault::UnknownCharacter ||
         error.fault() == Fault::NotFound;
}

/// As `place_at`, but by the heading that cuts are lined up by, which even a rig of markers has.
Place aligned_place_of(const Character& character, FineTick time) {
  const Playback& playback = character.playback();
  if (playback.is_suspended() || playback.steering()) return place_at(character, time);
  const AlignmentPose alignment = playback.alignment_at(time);
  return {alignment.position.x, alignment.position.y,
          to_degrees(turn_between(forward_alignment(playback.timeline().rig()), alignment, Match::Heading))};
}

/// The clip whose rig a character takes from its playlist.
LibraryClip first_clip(const Library& library, std::span<const Item> items, const std::stop_token& stop) {
  if (items[0].is_mark() && items[0].clip.empty()) {
    throw InputError(Fault::NotConfigured, std::string(kNothingToWalkWith), "items[0].to");
  }
  return under_path("items[0].clip", [&] { return library.find(items[0].clip, stop); });
}

}  // namespace

Cast Draft::run_on(const CastEdit& edit, Cast cast, FineTick time) {
  cast_ = std::move(cast);
  time_ = time;
  edit(*this);
  return cast_;
}

Draft::BothCasts Draft::try_on_both(const CastEdit& edit, Cast opening, Cast present, FineTick time) {
  const std::size_t first_item = item_ids_used_;
  const std::size_t first_character = character_ids_used_;
  BothCasts results;
  try {
    is_opening_ = true;
    results.opening = run_on(edit, std::move(opening), 0);
  } catch (const InputError&) {  // If the present refuses it too, that gives the reason.
  }
  is_opening_ = false;

  const std::size_t last_item = std::exchange(item_ids_used_, first_item);
  const std::size_t last_character = std::exchange(character_ids_used_, first_character);
  try {
    results.present = run_on(edit, std::move(present), time);
  } catch (const InputError& error) {
    if (!results.opening || !is_for_lack(error)) throw;
  }
  item_ids_used_ = std::max(item_ids_used_, last_item);
  character_ids_used_ = std::max(character_ids_used_, last_character);
  return results;
}

void Draft::make_call(const Character* only, const std::function<void()>& call) {
  const Cast::Pointer before = only ? cast_.find(only->id) : nullptr;
  const DraftCache::Call* earlier = options_.earlier ? &options_.earlier->calls.at(cache_.calls.size()) : nullptr;
  if (earlier != nullptr && earlier->after && earlier->before == before) {
    cast_.put(earlier->after);
    item_ids_used_ = earlier->item_ids_used;
  } else {
    call();
  }
  cache_.calls.push_back({before, before ? cast_.find(before->id) : nullptr, item_ids_used_});
}

ItemId Draft::new_item_id() { return take_id(ids_.items, item_ids_used_, context_.next_item_id); }

CharacterId Draft::create(CharacterSettings settings, Since since) {
  if (cast_.named(settings.name) != nullptr) {
    throw InputError(Fault::Conflict, "another character is named " + in_quotes(settings.name), "character");
  }
  if (cast_.size() == kMostCharacters) {
    throw InputError(Fault::Limit, fmt::format("the stage has its limit of {} characters", kMostCharacters));
  }

  Character character{
      0, settings.name, settings.place, settings.autoplay, settings.rename, settings.relaxed_hands, settings.gait};
  give_first_rig(character, settings);
  for (Item& item : settings.playlist.items) item.id = new_item_id();
  character.gait = find_gait(character);
  const Start start = since == Since::Now ? Start::Afresh : Start::FromTickZero;
  under_path("playlist", [&] { give_playlist(character, std::move(settings.playlist), start); });
  if (settings.wander) {
    if (settings.gait.empty())
      throw InputError(Fault::NotConfigured, R"(needs the character to have a "gait")", "wander");
    const auto wander = under_path("wander", [&] { return make_wander(character, *settings.wander); });
    const FineTick from = since == Since::Now ? time_ : 0;
    if (!character.place) character.place = place_at(character, from);
    character.change_program(from, [&](Program& program) { program.wander = wander; });
    character.start(character.playback().shared_timeline(), context_.rate, from);
  }
  give_layers_and_aims(character, settings, since == Since::Now ? time_ : 0);

  const auto id = static_cast<CharacterId>(take_id(ids_.characters, character_ids_used_, context_.next_character_id));
  assert(!cast_.find(id));
  character.id = id;
  context_.bodies.share(character);
  cast_.put(std::make_shared<Character>(std::move(character)));
  return id;
}

void Draft::give_first_rig(Character& character, const CharacterSettings& settings) {
  const std::vector<Item>& items = settings.playlist.items;
  if (settings.rig || !settings.gait.empty()) {
    const LibraryClip clip = under_path(settings.rig ? "rig" : "gait", [&] {
      return library_.find(settings.rig ? *settings.rig : first_clip_of_gait(library_, settings.gait), options_.stop);
    });
    character.take_rig(clip.name, clip.capture->rig);
  } else if (!items.empty()) {
    const LibraryClip clip = under_path("playlist", [&] { return first_clip(library_, items, options_.stop); });
    character.take_rig(clip.name, clip.capture->rig);
  }
  if (character.body) character.playlist_revision = 1;
}

void Draft::place(CharacterId id, std::optional<double> x, std::optional<double> z, std::optional<double> yaw) {
  if (!solves_blend()) return;
  alter(id, [&](Character& character) {
    const bool is_at_place = !character.program || (is_opening_ && character.place);
    const Place now = is_at_place ? character.place.value_or(Place()) : aligned_place_of(character, time_);
    const Place& to = character.place.emplace(Place{x.value_or(now.x), z.value_or(now.z), yaw.value_or(now.yaw)});
    if (!character.program) return;
    std::shared_ptr<const Timeline> timeline = character.playback().shared_timeline();
    if (timeline->has_marks()) timeline = compile(character, *character.playlist);
    if (is_opening_) return character.start(timeline, context_.rate, 0);
    const Placement move = Placement::taking({now.x, now.z}, {to.x, to.z}, to_radians(to.yaw - now.yaw));
    character.change_program(time_, [&](Program& program) {
      carry_beneath(program, program.layers.size(), move);
      program.base = character.playback().moved(move, timeline, character.home_for(*timeline));
    });
  });
}

void Draft::set_playlist(CharacterId id, Playlist playlist) {
  for (Item& item : playlist.items) item.id = new_item_id();
  revise(id, std::move(playlist), Start::Afresh);
}

void Draft::edit_playlist(CharacterId id, Playlist playlist) { revise(id, std::move(playlist), Start::FromSameMoment); }

Playlist Draft::refreshed(Playlist playlist) const {
  for (Item& item : playlist.items) {
    if (!item.capture) continue;
    if (auto current = library_.version_of(*item.capture, options_.stop)) item.capture = std::move(current);
  }
  return playlist;
}

void Draft::refresh_clips(CharacterId id) {
  refresh_gait(id);
  Playlist playlist = refreshed(*cast_[id].playlist);
  const bool is_changed = playlist != *cast_[id].playlist;
  const std::vector<Layer> layers = refreshed_layers(cast_[id]);
  if (!is_changed && layers.empty()) return;
  alter(id, [&](Character& character) {
    if (is_changed) give_playlist(character, std::move(playlist), Start::FromSameMoment);
    for (const Layer& layer : layers) {
      character.change_program(time_, [&](Program& program) { mocapd::set_layer(program, layer, time_, false); });
    }
    if (is_opening_) character.open(0);
  });
}

ItemId Draft::interrupt(CharacterId id, Item item, std::optional<Seconds> blend) {
  item.id = new_item_id();
  alter(id, [&](Character& character) {
    const auto interlude = compile_interlude(character, item);
    if (solves_blend()) character.take_playback(character.playback().interrupted(time_, interlude, blend), time_);
  });
  return item.id;
}

void Draft::resume_interlude(CharacterId id, InterludePoint point) {
  point.item.id = new_item_id();
  alter(id, [&](Character& character) {
    character.take_playback(character.playback().resumed(time_, compile_interlude(character, point.item), point),
                            time_);
  });
}

void Draft::change_playback(CharacterId id, const PlaybackChange& change, const LayerTransport& of_layers) {
  if (!solves_blend()) return;
  alter(id, [&](Character& character) {
    const std::uint32_t cues = character.playback().cues();
    character.take_playback(change(character.playback(), time_), time_);
    if (character.layers().empty()) return;
    LayerTransport transport = of_layers;
    if (transport.is_paused == false && character.playback().cues() != cues)
      transport.playhead = 0_s;  // It had finished.
    character.change_program(time_, [&](Program& program) { transport_layers(program, transport, time_); });
  });
}

void Draft::set_revision(CharacterId id, std::uint64_t revision) {
  alter(id, [&](Character& character) { character.playlist_revision = revision; });
}

void Draft::alter(CharacterId id, const std::function<void(Character&)>& change) {
  throw_if_cancelled(options_.stop);
  const Cast::Pointer before = cast_.find(id);
  assert(before);
  Cast::Pointer after;
  if (options_.earlier != nullptr && options_.earlier->steps.contains(before.get())) {
    after = options_.earlier->steps.at(before.get()).after;
  } else {
    const BlendPool::Use sharing(cast_.size() >= kLeastCrowd ? &blends_ : nullptr);
    const auto changed = std::make_shared<Character>(*before);
    if (options_.is_live && !is_opening_) changed->follow_live_walk(time_);
    changed->catch_up(time_);
    change(*changed);
    if (changed->body != before->body) context_.bodies.share(*changed);
    after = changed;
  }
  cast_.put(after);
  if (!options_.is_outline) cache_.steps[before.get()] = {before, after};
}

bool Draft::solves_blend() {
  if (++cache_.blends > options_.most_blends) {
    throw InputError(Fault::Limit, "the cues up to this one change characters more often than the limit allows");
  }
  return !options_.is_outline;
}

void Draft::count_walk(const Walk& walk) {
  constexpr std::size_t kBytesAnItem = 10'000;
  cache_.items += walk.take->clip->bytes() / kBytesAnItem;
}

void Draft::keep(const std::shared_ptr<const Timeline>& timeline) {
  // Each of these takes about the memory of one item that is compiled.
  constexpr std::size_t kPlaysAnItem = 20;
  constexpr std::size_t kSharedItemsAnItem = 20;
  if (layouts_.insert(timeline->layout().get()).second) {
    cache_.items += timeline->items().size() + timeline->plays() / kPlaysAnItem;
  } else {
    shared_items_ += timeline->items().size();
    cache_.items += std::exchange(shared_items_, shared_items_ % kSharedItemsAnItem) / kSharedItemsAnItem;
  }
  for (const std::size_t play : timeline->mark_plays()) count_walk(*timeline->walk_of(play));
  cache_.timelines.push_back(timeline);
  if (cache_.items <= options_.most_items) return;
  throw InputError(Fault::Limit,
                   "this change, with the scheduled ones or the cues before it, compiles too many items; put a "
                   "playlist's ops in one edit");
}

std::shared_ptr<const Timeline> Draft::compile(const Character& character, Playlist playlist) {
  // One cut has no seam to take over, and without an earlier timeline a whole crowd can share it.
  const bool takes_over =
      character.program && (playlist.items.size() != 1 || playlist.loop || playlist.items[0].is_mark());
  const Compiler::Target target{character.body->rig, character.idle_fingers(),
                                takes_over ? &character.playback().timeline() : nullptr, character.gait,
                                character.start_stance()};
  std::shared_ptr<const Timeline> timeline =
      context_.compiler.compile(library_, std::move(playlist), target, options_.stop);
  keep(timeline);
  return timeline;
}

std::shared_ptr<const Timeline> Draft::compile_alone(const Character& character, Playlist playlist) {
  try {
    return compile(character, std::move(playlist));
  } catch (const InputError& error) {
    throw InputError(error.fault(), error.reason(), error.path().substr(error.path().find('.') + 1));  // Not items[0].
  }
}

std::shared_ptr<const Timeline> Draft::compile_interlude(const Character& character, const Item& item) {
  return compile_alone(character, {.items = {item}, .in_place = character.playlist->in_place});
}

void Draft::give_playlist(Character& character, Playlist playlist, Start start) {
  if (!character.body && playlist.items.empty()) {
    character.playlist = std::make_shared<Playlist>(std::move(playlist));
    return;
  }
  if (!character.body) {
    const LibraryClip clip = first_clip(library_, playlist.items, options_.stop);
    character.take_rig(clip.name, clip.capture->rig);
  }

  const std::shared_ptr<const Timeline> timeline = compile_facing(character, std::move(playlist), start);
  if (start == Start::Afresh && character.program && character.program->wander) {
    character.change_program(time_, [](Program& program) { program.wander.reset(); });
  }
  const bool blends = solves_blend();
  if (!character.program || is_opening_) {
    return character.start(timeline, context_.rate, start == Start::FromTickZero ? 0 : time_);
  }
  const Placement home = character.home_for(*timeline);
  if (!blends) return character.take_playback({timeline, home, context_.rate, time_, !character.autoplay}, time_);
  character.take_playback(start == Start::Afresh ? character.playback().replaced(time_, timeline, home)
                                                 : character.playback().edited(time_, timeline, home),
                          time_);
}

void Draft::revise(CharacterId id, Playlist playlist, Start start) {
  alter(id, [&](Character& character) {
    give_playlist(character, std::move(playlist), start);
    ++character.playlist_revision;
  });
}

}  // namespace mocapd
