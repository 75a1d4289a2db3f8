#include "call_table.hpp"

#include "layer_report.hpp"
#include "shapes.hpp"

namespace mocapd::ctl {
namespace {

using Arguments = std::vector<Argument>;

constexpr const char* cut_help = "In seconds; IN or OUT may be left out. @X,Z walks there, as does CUT@X,Z";
constexpr const char* via_help = "Pass this point on the way; repeat it for several";
constexpr const char* face_help = "End facing this yaw, in degrees, or this character";
constexpr const char* pace_help = "Metres a second";
constexpr const char* avoid_help = "The least distance from other figures, in metres";
constexpr const char* seed_help = "The same seed gives the same walk";
constexpr const char* idle_help = "A cut to play between walks; repeat it for several";

constexpr Accepts plain{};
constexpr Accepts by_character{.character = true};
constexpr Accepts filtered{.character_filter = true};
constexpr Accepts timed{.character = true, .at_tick = true};
constexpr Accepts stage_change{.at_tick = true, .dry_run = true};
constexpr Accepts character_change{.character = true, .at_tick = true, .dry_run = true};
constexpr Accepts playlist_change{.character = true, .at_tick = true, .dry_run = true, .if_revision = true};

Arguments operator+(Arguments first, const Arguments& second) {
  for (const Argument& argument : second) first.push_back(argument);
  return first;
}

std::vector<CallCommand> make_call_commands() {
  const Arguments playlist_options{
      {"--loop", "/loop", type::on, "Loop the playlist"},
      {"--no-loop", "/loop", type::off, "Play it once"},
      {"--in-place", "/in_place", type::on, "Keep the pelvis over one point"},
      {"--no-in-place", "/in_place", type::off, "Let the figure travel"},
      {"--within", "/within", type::number, "Keep a loop within so many metres of its start"}};
  const Arguments playlist =
      Arguments{{"[CUT]", "/items", type::cuts_or_marks, cut_help},
                {"--sequence", "/sequence", type::file, "A resequence file with cuts of one clip"},
                {"--file", "/file", type::file, "JSON from 'playlist get --json', or an array of items; - is stdin"}} +
      playlist_options;
  const Arguments item_fields{{"--label", "/item/label", type::name, "A name that commands accept in place of the id"},
                              {"--speed", "/item/speed", type::number, "1 is as captured"},
                              {"--repeat", "/item/repeat", type::plays, "Plays in all"},
                              {"--hold", "/item/hold", type::seconds, "On the last pose"},
                              {"--mirror", "/item/mirror", type::on, "Swap left and right"},
                              {"--no-mirror", "/item/mirror", type::off, "Keep the sides"},
                              {"--align", "/item/align", type::word, "continue, position or none"},
                              {"--turn", "/item/turn", type::number, "Degrees added at each play"},
                              {"--blend", "/item/blend", type::seconds, "Into this item; 0 is a hard cut"},
                              {"--snap", "/item/snap", type::seconds, "How far IN and OUT may move to a better join"},
                              {"--to", "/item/to", type::ground_point, "Walk to this point, in metres"},
                              {"--via", "/item/via", type::ground_points, via_help},
                              {"--face", "/item/face", type::facing, face_help},
                              {"--pace", "/item/pace", type::number, pace_help}};
  const Arguments place{{"--x", "/x", type::number, "Metres"},
                        {"--z", "/z", type::number, "Metres"},
                        {"--yaw", "/yaw", type::number, "Degrees; 0 faces +Z and 90 faces +X"}};
  const Argument item{"ITEM", "/id", type::item, "The item"};
  const Argument before{"--before", "/before", type::item, "The item that it goes in front of (default: it goes last)"};
  const Argument character{"NAME", "/character", type::name, "The character"};
  const Argument cue{"CUE", "/cue", type::name, "The cue"};
  const Argument saved{"NAME", "/name", type::name, "The saved playlist"};
  const Argument layer{"LAYER", "/layer", type::name, "The layer"};
  const Argument part{"PART", "/part", type::part, "The part of the body"};
  const Argument weight{"--weight", "/weight", type::number, "From 0 to 1"};
  const Argument fade_out{"--fade", "/fade", type::seconds, "How long it takes to fade out"};

  // clang-format off
  return {
      {"status", "server.status", "Show the server and its characters", plain},
      {"subscribers", "subscriber.list", "List the subscribers, with their dropped frames", plain},
      {"clips", "clip.list", "List the clips in the library", plain},

      {"play", "transport.play", "Resume, or start again if finished", character_change},
      {"pause", "transport.pause", "Hold the pose", character_change},
      {"stop", "transport.stop", "Pause at the start of the playlist", character_change},
      {"seek", "transport.seek", "Go to a time in the playlist", character_change,
       {{"TIME", "/time", type::show_time, "From the start of the playlist, or of the show if there is one"}}},
      {"speed", "transport.set", "Set how fast the playhead moves", character_change,
       {{"SPEED", "/speed", type::number, "1 is normal"}}},
      {"step", "transport.step", "Pause, and move by whole ticks", character_change,
       {{"[TICKS]", "/ticks", type::integer, "Back if negative (default 1)"}}},
      {"next", "transport.next", "Go on to the next item", character_change,
       {{"--when", "/when", type::word, "now, or at the end of this play (default: end if it is waiting)"}}},
      {"cut", "transport.cut", "Blend now to an item, or to a clip that plays once", character_change,
       {{"[ITEM]", "/item", type::item, "The item"},
        {"--clip", "/cut", type::cut, "Play this in place of an item, then resume the playlist"},
        {"--speed", "/speed", type::number, "Of the clip"},
        {"--mirror", "/mirror", type::on, "Swap the clip's left and right"},
        {"--blend", "/blend", type::seconds, "How long the blend lasts; 0 jumps"}},
       shape::cut},
      {"pose", "transport.pose", "Hold a calibration pose", character_change,
       {{"POSE", "/pose", type::word, "rest, t_pose, or none to end it"}}},

      {"go", "show.go", "Fire the next cue that waits", stage_change},
      {"goto", "show.goto", "Seek the show to just before a cue", stage_change, {cue}},

      {"show get", "show.get", "Show the clock, the timecode and the cues", plain},
      {"show play", "show.play", "Run the clock", stage_change},
      {"show pause", "show.pause", "Hold the clock", stage_change},
      {"show stop", "show.stop", "Hold the clock at 0, with every cue waiting again", stage_change},
      {"show seek", "show.seek", "Take every character to a time", stage_change,
       {{"TIME", "/time", type::show_time, "Such as 45 or 01:00:45:00"}}},
      {"show step", "show.step", "Hold the clock, and move it by whole ticks", stage_change,
       {{"[TICKS]", "/ticks", type::integer, "Back if negative (default 1)"}}},
      {"show go", "show.go", "Fire the next cue that waits", stage_change},
      {"show goto", "show.goto", "Seek to just before a cue", stage_change, {cue}},
      {"show set", "show.set", "Replace the cues, or set how the clock moves", stage_change,
       {{"[FILE]", "/file", type::file, "JSON from 'show get --json', or an array of cues; - is stdin"},
        {"--speed", "/speed", type::number, "Of the clock; 1 is normal"},
        {"--chase", "/chase", type::on, "Follow timecode"},
        {"--no-chase", "/chase", type::off, "Leave timecode unheeded"}},
       shape::show},

      {"stage save", export_method, "Write a stage file for what is live", plain,
       {{"FILE", "/file", type::file, "Its paths are relative to it; - is stdout"},
        {"--keep-paths", "/keep_paths", type::on, "Leave paths relative to the server's own stage file"}}},

      {"clip list", "clip.list", "List the clips in the library", plain},
      {"clip info", "clip.info", "Describe a clip", plain,
       {{"CLIP", "/clip", type::name, "The clip"}, {"--ranges", "/ranges", type::on, "Add the ranges of motion"}}},
      {"clip reload", "clip.reload", "Look for changed files now", plain,
       {{"[CLIP]", "/clip", type::name, "Read this one again even if it seems unchanged"}}},
      {"clip add", upload_method, "Upload files to the library", plain,
       {{"FILE", "/files", type::files, "Such as walk.fbx; - is stdin, which needs --name"},
        {"--name", "/name", type::name, "The file's name on the server, with its extension (default: its own)"},
        {"--replace", "/replace", type::on, "Replace an uploaded file of that name"}}},

      {"character list", "character.list", "List the characters", plain},
      {"character create", "character.create", "Add a character", stage_change,
       Arguments{character,
                 {"--rig", "/rig", type::name, "The clip whose skeleton it has (default: its first item's)"},
                 {"--paused", "/autoplay", type::off, "Start paused"},
                 {"--straight-hands", "/relaxed_hands", type::off, "Do not curl fingers that a clip does not pose"},
                 {"--rename", "/rename", type::renamings, "Give a joint another name"},
                 {"--layer", "/layers", type::objects, "A layer, as a stage file has it; repeat it for several"},
                 {"--aim", "/aims", type::objects, "An aim, as a stage file has it; repeat it for several"},
                 {"--gait", "/gait", type::name, "Which of the stage's gaits it walks with"},
                 {"--count", "/count", type::integer, "Add so many, named NAME-1 and so on"},
                 {"--wander", "/wander/area", type::area, "Wander between these corners, in metres"},
                 {"--avoid", "/wander/avoid", type::number, avoid_help},
                 {"--seed", "/wander/seed", type::integer, seed_help},
                 {"--pace", "/wander/pace", type::number, pace_help},
                 {"--idle", "/wander/idles", type::cuts, idle_help}} + place + playlist,
       shape::new_character},
      {"character remove", "character.remove", "Take a character off the stage", stage_change, {character}},
      {"character set", "character.set", "Give a character a gait", stage_change,
       {character, {"--gait", "/gait", type::name, "Which of the stage's gaits it walks with"}}},
      {"character place", "character.place", "Move a figure, keeping what is left out", stage_change,
       Arguments{character} + place},

      {"playlist get", "playlist.get", "Show the playlist", by_character},
      {"playlist path", "playlist.path", "Show where each item starts on the ground", by_character},
      {"playlist set", "playlist.set", "Replace the playlist", playlist_change, playlist, shape::playlist},
      {"playlist insert", "playlist.edit", "Add an item", playlist_change,
       Arguments{{"[CUT]", "/item", type::cut_or_mark, cut_help}, before} + item_fields,
       shape::insertion},
      {"playlist update", "playlist.edit", "Change an item's fields", playlist_change,
       Arguments{item,
                 {"--clip", "/item/clip", type::name, "Another clip"},
                 {"--in", "/item/in", type::seconds, "Where the cut starts in the clip"},
                 {"--out", "/item/out", type::seconds, "Where it ends"},
                 {"--reset", "/reset", type::names, "Give this field its default"}} + item_fields,
       shape::update},
      {"playlist move", "playlist.edit", "Move an item", playlist_change, {item, before}, shape::move},
      {"playlist remove", "playlist.edit", "Remove items", playlist_change,
       {{"ITEM", "/ids", type::items, "The items"}}, shape::removal},
      {"playlist edit", "playlist.edit", "Run ops from a file, all or none, or change the options", playlist_change,
       Arguments{{"[FILE]", "/file", type::file, "A JSON array of ops; - is stdin"}} + playlist_options, shape::edit},
      {"playlist save", "playlist.save", "Save the playlist on the server", by_character, {saved}},
      {"playlist load", "playlist.load", "Play a saved playlist", playlist_change, {saved}},
      {"playlist list", "playlist.list", "List the saved playlists", plain},

      {"steer to", "steer.to", "Walk to a point now, in place of the playlist", character_change,
       {{"X", "/x", type::number, "Metres"},
        {"Z", "/z", type::number, "Metres"},
        {"--via", "/via", type::ground_points, via_help},
        {"--face", "/face", type::facing, face_help},
        {"--pace", "/pace", type::number, pace_help}}},
      {"steer move", "steer.move", "Walk at a velocity, until half a second after the last call", by_character,
       {{"VX", "/vx", type::number, "Metres a second along X"},
        {"VZ", "/vz", type::number, "Metres a second along Z"},
        {"--for", "/repeat_for", type::duration, "Repeat the call 20 times a second for this long"}}},
      {"steer release", "steer.release", "Go back to the playlist, from where the figure stands", character_change},

      {"wander set", "wander.set", "Wander within a rectangle", character_change,
       {{"X0", "/area/0", type::number, "Its least X, in metres"},
        {"Z0", "/area/1", type::number, "Its least Z"},
        {"X1", "/area/2", type::number, "Its greatest X"},
        {"Z1", "/area/3", type::number, "Its greatest Z"},
        {"--avoid", "/avoid", type::number, avoid_help},
        {"--seed", "/seed", type::integer, seed_help},
        {"--pace", "/pace", type::number, pace_help},
        {"--idle", "/idles", type::cuts, idle_help}}},
      {"wander remove", "wander.remove", "Stop wandering", character_change},

      {"layer list", "character.list", "List the characters' layers", filtered, {}, nullptr, layers_report},
      {"layer set", "layer.set", "Add or replace a layer, or with no source, change one", character_change,
       {layer,
        {"[CUT]", "/items", type::cuts, "Play these cuts in turn"},
        {"--clip", "/cut", type::cut, "Play this one cut"},
        {"--file", "/file", type::file, "JSON from 'playlist get --json', an array of items, or a layer; - is stdin"},
        {"--input", "/input", type::name, "Follow this live input"},
        {"--speed", "/speed", type::number, "Of the clip"},
        {"--mirror", "/mirror", type::on, "Swap the clip's left and right"},
        {"--no-mirror", "/mirror", type::off, "Keep the sides"},
        {"--loop", "/loop", type::on, "Play until the layer is removed"},
        {"--no-loop", "/loop", type::off, "Play once, and then fade out"},
        {"--mask", "/mask", type::mask, "What the layer moves (default body)"},
        {"--joint", "/joints", type::names, "Move only this joint and all below it; repeat it for several"},
        {"--mode", "/mode", type::mode, "Whether it replaces the pose or adds to it (default override)"},
        weight,
        {"--fade", "/fade", type::seconds, "How long it takes to fade (default 0.3, or 0.5 for an input)"}},
       shape::layer},
      {"layer remove", "layer.remove", "Fade a layer out", character_change, {layer, fade_out}},

      {"aim list", "character.list", "List the characters' aims", filtered, {}, nullptr, aims_report},
      {"aim set", "aim.set", "Look at or reach for a point, a character or a target", character_change,
       {part,
        {"--at", "/point", type::point, "Aim at this point, in metres"},
        {"--at-character", "/other", type::name, "Aim at this character"},
        {"--joint", "/joint", type::name, "Which of that character's joints to aim at (default: its head)"},
        {"--at-target", "/target", type::name, "Aim at this target, which 'target set' moves"},
        weight,
        {"--fade", "/fade", type::seconds, "How long it takes to fade (default 0.5)"}},
       shape::aim},
      {"aim remove", "aim.remove", "Fade an aim out", character_change, {part, fade_out}},

      {"target set", "target.set", "Move a named point that aims can follow", plain,
       {{"TARGET", "/target", type::name, "The target"},
        {"X", "/x", type::number, "Metres"},
        {"Y", "/y", type::number, "Metres, upwards"},
        {"Z", "/z", type::number, "Metres"}}},

      {"input list", "input.list", "List the live inputs, with their rates and losses", plain},

      {"schedule list", "schedule.list", "List the changes that wait for their ticks", plain},
      {"schedule cancel", "schedule.cancel", "Cancel one", plain, {{"ID", "/id", type::integer, "The change"}}},

      {"record start", "record.start", "Record what a character plays", timed,
       {{"[NAME]", "/name", type::name, "Such as take1.bvh or take1.glb (default: the character and the time)"},
        {"--overwrite", "/overwrite", type::on, "Replace a file of that name"}}},
      {"record stop", "record.stop", "End the recording and write its file", timed},
      {"record discard", "record.discard", "Throw away a recording that is running or cannot be written", by_character,
       {{"[CHARACTER]", "/character", type::name, "The same as --character"}}},

      {"transaction", "transaction.apply", "Make several changes on one tick, or none", stage_change,
       {{"FILE", "/file", type::file, "A JSON array of {method, params}; - is stdin"}}, shape::transaction},
      {"call", "", "Call any method and print its result as JSON", playlist_change,
       {{"METHOD", "/method", type::name, "Such as server.status"},
        {"[JSON]", "/params", type::object, "The parameters"}},
       shape::raw_call}};
  // clang-format on
}

}  // namespace

const std::vector<CallCommand>& call_commands() {
  static const std::vector<CallCommand> commands = make_call_commands();
  return commands;
}

}  // namespace mocapd::ctl
