#pragma once

#include <atomic>
#include <functional>
#include <limits>
#include <unordered_map>

#include "stage/character.hpp"
#include "stage/compiler.hpp"

namespace mocapd {

/// What every draft of one stage shares. Any thread may use it.
struct CompileContext {
  explicit CompileContext(TickRate tick_rate) : rate(tick_rate) {}

  const TickRate rate;
  Compiler compiler;
  std::atomic<std::uint64_t> next_item_id = 1;
  std::atomic<std::uint64_t> next_character_id = 1;
};

/// The ids that one change has taken, so that it gives out the same ones each time that it is tried.
struct ReservedIds {
  std::vector<std::uint64_t> items;
  std::vector<std::uint64_t> characters;
};

/// What one change made of each character, and all that it compiled on the way. While that lives, making the change
/// again compiles nothing.
struct DraftCache {
  struct Step {
    std::shared_ptr<const Character> before;
    std::shared_ptr<const Character> after;
  };

  std::unordered_map<const Character*, Step> steps;
  std::vector<std::shared_ptr<const Timeline>> timelines;
  std::size_t items = 0;  ///< In those, as a measure of their memory.
};

/// A cast that is being changed, with effect from one tick. After a method has thrown, the draft is to be discarded.
/// Characters are given by their index. Each method throws InputError, with a path such as `items[2].out`.
class Draft {
 public:
  /// When a new character's playlist begins.
  enum class Since { Now, TickZero };

  Draft(CompileContext& context, const Library& library, Cast cast, Tick tick, ReservedIds& ids)
      : context_(context), library_(library), cast_(std::move(cast)), tick_(tick), ids_(ids) {}

  const Cast& cast() const { return cast_; }
  const Character& operator[](std::size_t index) const { return *cast_[index]; }
  Tick tick() const { return tick_; }
  const Library& library() const { return library_; }

  const DraftCache& cache() const { return cache_; }

  /// `earlier` is of the same change, on the same tick, library and characters. Whichever of those have not changed
  /// since get the same result with no work.
  void recall(const DraftCache& earlier) { earlier_ = &earlier; }

  /// Compiling more items than this, in all, is refused.
  void limit_items(std::size_t most) { most_items_ = most; }

  ItemId new_item_id();

  /// It goes last in the cast.
  void create(CharacterSettings settings, Since since = Since::Now);
  void remove(std::size_t index);

  /// Moves the figure as it now is. Whatever is not given stays.
  void place(std::size_t index, std::optional<double> x, std::optional<double> z, std::optional<double> yaw);

  /// Gives the items new ids, and starts at playhead 0. A character that has no rig takes the first item's.
  void set_playlist(std::size_t index, Playlist playlist);

  /// `playlist` is the character's own, edited: it plays on from the same moment.
  void edit_playlist(std::size_t index, Playlist playlist);

  /// Moves its items on to the library's versions of their clips. If this throws, the draft is still good.
  void refresh_clips(std::size_t index);

  /// Plays `item` once before the playlist resumes, and returns its id. The character must have a rig.
  ItemId interrupt(std::size_t index, Item item, std::optional<double> blend);

  /// The character must have a rig.
  void change_playback(std::size_t index, const std::function<Playback(const Playback&, Tick)>& change);
  void set_revision(std::size_t index, std::uint64_t revision);

 private:
  enum class Start { Afresh, FromSameMoment, FromTickZero };

  void alter(std::size_t index, const std::function<void(Character&)>& change);
  void keep(const std::shared_ptr<const Timeline>& timeline);
  std::shared_ptr<const Timeline> compile(const Character& character, Playlist playlist);
  void give_playlist(Character& character, Playlist playlist, Start start);
  void revise(std::size_t index, Playlist playlist, Start start);

  CompileContext& context_;
  const Library& library_;
  Cast cast_;
  Tick tick_;
  ReservedIds& ids_;
  std::size_t item_ids_used_ = 0;
  std::size_t character_ids_used_ = 0;
  DraftCache cache_;
  const DraftCache* earlier_ = nullptr;
  std::size_t most_items_ = std::numeric_limits<std::size_t>::max();
};

}  // namespace mocapd
