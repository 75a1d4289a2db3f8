#pragma once

#include <atomic>
#include <functional>
#include <limits>
#include <stop_token>
#include <unordered_map>
#include <unordered_set>

#include "config/shard.hpp"
#include "program/layers/layer_transport.hpp"
#include "program/layers/performer_binding.hpp"
#include "stage/body_cache.hpp"
#include "stage/cast.hpp"
#include "stage/compiler.hpp"
#include "timecode/label.hpp"

namespace mocapd {

class Draft;
struct CueSettings;

/// Makes a cue's calls. The methods that they name are the control port's, so it comes from there.
using CueRunner = void (*)(Draft& draft, const CueSettings& cue);

/// Changes a cast, or throws InputError. It may be run many times.
using CastEdit = std::function<void(Draft& draft)>;

/// What every draft of one stage shares. Any thread may use it.
struct CompileContext {
  explicit CompileContext(TickRate tick_rate, CueRunner runner = nullptr, std::optional<TimecodeFormat> format = {},
                          std::vector<std::string> input_names = {})
      : rate(tick_rate), run_cue(runner), timecode(format), inputs(std::move(input_names)), targets(tick_rate) {}

  const TickRate rate;
  const CueRunner run_cue;
  const std::optional<TimecodeFormat> timecode;
  const std::vector<std::string> inputs;
  Shard shard;
  TargetTapes targets;
  Compiler compiler;
  BodyCache bodies;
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
    Cast::Pointer before;
    Cast::Pointer after;
  };

  /// One of a cue's calls. Both characters are null unless it names one.
  struct Call {
    Cast::Pointer before;
    Cast::Pointer after;
    std::size_t item_ids_used = 0;  ///< By it and by those before it.
  };

  std::unordered_map<const Character*, Step> steps;
  std::vector<Call> calls;
  std::vector<std::shared_ptr<const Timeline>> timelines;
  std::size_t items = 0;      ///< In those, as a measure of their memory.
  std::size_t blends = 0;     ///< The most that making the change in full has to solve, as a measure of its time.
  bool reads_others = false;  ///< What it made of one character depends on where another is.
};

struct DraftOptions {
  /// An outline has the right characters, playlists and ids, and meets the same refusals, but it solves no blend. Its
  /// figures are therefore not to be shown.
  bool is_outline = false;

  /// Of the same change in full, on the same tick, library and characters. Whichever of those have not changed since
  /// get the same result with no work.
  const DraftCache* earlier = nullptr;

  /// It is made for the present, so it can know where figures have been steered live. A cue, which is made ahead,
  /// cannot.
  bool is_live = false;

  std::size_t most_items = std::numeric_limits<std::size_t>::max();   ///< Compiling more, in all, is refused.
  std::size_t most_blends = std::numeric_limits<std::size_t>::max();  ///< And so is solving more.
  std::stop_token stop;
};

/// A cast that is being changed, with effect from one time. After a method has thrown, the draft is to be discarded.
/// Each method may throw InputError, with a path such as `items[2].out`, or Cancelled.
class Draft {
 public:
  /// A cast of so many shares its blends, and a change to so many is timed before those are solved.
  static constexpr std::size_t kLeastCrowd = 64;

  /// When a new character's playlist begins.
  enum class Since { Now, TickZero };

  /// It must not refuse, since an outline does not call it. Whatever can be wrong is checked first, on the timeline.
  using PlaybackChange = std::function<Playback(const Playback&, FineTick)>;

  Draft(CompileContext& context, const Library& library, Cast cast, FineTick time, ReservedIds& ids,
        DraftOptions options = {})
      : context_(context),
        library_(library),
        cast_(std::move(cast)),
        time_(time),
        ids_(ids),
        options_(std::move(options)) {
    if (options_.earlier && options_.earlier->reads_others) options_.earlier = nullptr;
  }

  const Cast& cast() const { return cast_; }
  /// The result lasts until that character is changed.
  const Character& operator[](CharacterId id) const { return cast_[id]; }
  /// Whether it is of what a show opens with, where a playlist that is changed starts afresh.
  bool is_opening() const { return is_opening_; }
  FineTick time() const { return time_; }
  CompileContext& context() const { return context_; }
  const std::stop_token& stop_token() const { return options_.stop; }
  const Library& library() const { return library_; }

  /// For when it is finished.
  DraftCache take_cache() { return std::move(cache_); }

  /// Makes an edit on another cast, which it then has, and gives the result.
  Cast run_on(const CastEdit& edit, Cast cast, FineTick time);

  /// Makes an edit both on what a show opens with and on its present, so that what it creates has the same ids in
  /// each. A cast that refuses it has no result. The present's refusal is thrown, unless it only lacks a character,
  /// an item, a layer or an aim that the opening has.
  struct BothCasts {
    std::optional<Cast> opening;
    std::optional<Cast> present;
  };
  BothCasts try_on_both(const CastEdit& edit, Cast opening, Cast present, FineTick time);

  /// Makes the next of a cue's calls. One that is for `only` one character reads no other, so it is not even parsed
  /// again while that character is as it was.
  void make_call(const Character* only, const std::function<void()>& call);

  ItemId new_item_id();

  /// It goes last in the cast.
  CharacterId create(CharacterSettings settings, Since since = Since::Now);
  void remove(CharacterId id) { cast_.remove(id); }

  /// Moves the figure as it now is. Whatever is not given stays.
  void place(CharacterId id, std::optional<double> x, std::optional<double> z, std::optional<double> yaw);

  /// Gives the items new ids, and starts at playhead 0. A character that has no rig takes the first item's. One that is
  /// steered, or wanders, no longer does.
  void set_playlist(CharacterId id, Playlist playlist);

  /// `playlist` is the character's own, edited: it plays on from the same moment.
  void edit_playlist(CharacterId id, Playlist playlist);

  /// Moves its items on to the library's versions of their clips. If this throws, the draft is still good.
  void refresh_clips(CharacterId id);
  /// The same for its gait and its idles alone.
  void refresh_gait(CharacterId id);
  /// Its marks and its wandering are planned again. The character must have a rig. With no name it loses its gait, and
  /// must not be steered.
  void set_gait(CharacterId id, const std::string& name);

  /// Plays `item` once before the playlist resumes, and returns its id. The character must have a rig.
  ItemId interrupt(CharacterId id, Item item, std::optional<Seconds> blend);
  /// The same for one that was under way before a restart.
  void resume_interlude(CharacterId id, InterludePoint point);

  /// The character must have a rig.
  void change_playback(CharacterId id, const PlaybackChange& change, const LayerTransport& of_layers = {});

  void set_revision(CharacterId id, std::uint64_t revision);

  /// It changes no pose. See Character::catch_up and Character::follow_live_walk.
  void catch_up(CharacterId id) {
    alter(id, [](Character&) {});
  }

  // The next four need the character to have a gait.

  /// Gives how long it takes to get there.
  Seconds steer_to(CharacterId id, Mark mark);
  /// Has it follow the velocities that it is given from now on, starting with this one.
  void steer_along(CharacterId id, const GroundPoint& velocity);
  /// For one that was steered before a restart.
  void resume_steering(CharacterId id, const SteeringPoint& point);
  /// Without settings, it stops wandering.
  void set_wander(CharacterId id, const std::optional<WanderSettings>& settings);

  // For the rest, the character must have a rig.

  /// Ends any steering but wandering.
  void release(CharacterId id);

  /// Whether a layer that ends by itself starts again when it is set with the source that it has.
  enum class LayerStart { Afresh, PlaysOn };
  void set_layer(CharacterId id, const LayerSettings& settings, LayerStart start);
  void remove_layer(CharacterId id, const std::string& name, std::optional<Seconds> fade);
  /// For one that was under way before a restart.
  void resume_layer(CharacterId id, const LayerSettings& settings, const LayerProgress& progress);
  void follow_performers(CharacterId id, const PerformerLookup& performer_at, const LiveTime& now,
                         std::vector<std::string>& warnings);

  /// It does not look for a character that is aimed at. See check_aim.
  void set_aim(CharacterId id, const AimSettings& settings);
  /// The same, at its whole weight at once.
  void resume_aim(CharacterId id, const AimSettings& settings);
  void remove_aim(CharacterId id, AimPart part, std::optional<Seconds> fade);
  /// Has every other character let go of this one, which is about to leave.
  void release_aims_at(CharacterId target);

 private:
  enum class Start { Afresh, FromSameMoment, FromTickZero };

  void alter(CharacterId id, const std::function<void(Character&)>& change);
  /// Counts a blend, and says whether to solve it.
  bool solves_blend();
  void count_walk(const Walk& walk);
  void note_reading_others(bool does) { cache_.reads_others = cache_.reads_others || does; }
  void keep(const std::shared_ptr<const Timeline>& timeline);
  std::shared_ptr<const Timeline> compile(const Character& character, Playlist playlist);
  /// The same, once it has found the characters that its marks face.
  std::shared_ptr<const Timeline> compile_facing(const Character& character, Playlist playlist, Start start);
  /// For one item that stands in no list, so that the path of an error is that of one of its fields.
  std::shared_ptr<const Timeline> compile_alone(const Character& character, Playlist playlist);
  std::shared_ptr<const Timeline> compile_interlude(const Character& character, const Item& item);
  void give_playlist(Character& character, Playlist playlist, Start start);
  void revise(CharacterId id, Playlist playlist, Start start);
  /// With the library's versions of its clips.
  Playlist refreshed(Playlist playlist) const;

  /// Gives it the rig that its settings call for, if they call for any.
  void give_first_rig(Character& character, const CharacterSettings& settings);
  std::shared_ptr<const Gait> find_gait(const Character& character) const;
  std::shared_ptr<const Wander> make_wander(const Character& character, const WanderSettings& settings);
  void give_wander(Character& character, std::shared_ptr<const Wander> wander);

  void change_program(CharacterId id, const std::function<void(Program&)>& change);
  std::shared_ptr<const Timeline> compile_layer(const Character& character, const LayerSettings& settings,
                                                Playlist playlist);
  void give_layer(Character& character, const LayerSettings& settings, LayerStart start, FineTick time);
  void give_layers_and_aims(Character& character, const CharacterSettings& settings, FineTick time);
  /// New versions of the layers whose clips have changed.
  std::vector<Layer> refreshed_layers(const Character& character);

  CompileContext& context_;
  const Library& library_;
  Cast cast_;
  FineTick time_;
  bool is_opening_ = false;
  ReservedIds& ids_;
  DraftOptions options_;
  std::size_t item_ids_used_ = 0;
  std::size_t character_ids_used_ = 0;
  DraftCache cache_;
  BlendPool blends_;
  std::unordered_set<const void*> layouts_;  ///< Of the timelines in that.
  std::size_t shared_items_ = 0;             ///< Of timelines that share those, and not yet counted.
};

/// Throws InputError, with the path `character`, if it has none.
const Gait& require_gait(const Character& character);

}  // namespace mocapd
