#include "shapes.hpp"

#include "invocation.hpp"
#include "params.hpp"

namespace mocapd::ctl::shape {
namespace {

Json edit_of(const char* op, Json fields) {
  fields["op"] = op;
  return {{"ops", Json::array({std::move(fields)})}};
}

}  // namespace

Json cut(Json arguments, const TextReader&) {
  if (arguments.contains("item") == arguments.contains("cut")) throw UsageError("cut needs either an item or --clip");
  if (arguments.contains("cut")) arguments.update(take(arguments, "cut"));
  return arguments;
}

Json new_character(Json arguments, const TextReader& read_text) {
  if (arguments.contains("wander") && !arguments["wander"].contains("area")) {
    throw UsageError("--avoid, --seed, --pace and --idle need --wander");
  }
  Json params = take_all(
      arguments, {"character", "rig", "autoplay", "relaxed_hands", "layers", "aims", "gait", "count", "wander"});
  for (const Json& names : take(arguments, "rename")) params["rename"][names[0].get<std::string>()] = names[1];
  if (Json place = take_all(arguments, {"x", "z", "yaw"}); !place.empty()) params["place"] = std::move(place);
  if (!arguments.empty()) {
    params["playlist"] = playlist(std::move(arguments), read_text);
    params["playlist"].erase("character");  // Of the one that the file was printed from.
  }
  return params;
}

Json playlist(Json arguments, const TextReader& read_text) {
  Json params = Json::object();
  if (arguments.contains("file")) {
    if (arguments.contains("items") || arguments.contains("sequence")) {
      throw UsageError("--file takes the place of cuts and of --sequence");
    }
    params = params_from_file(take(arguments, "file"), "items", read_text);
    // These describe a playlist and cannot be set. Other keys go through, so that the server catches a misspelt one.
    take_all(params, {"revision", "duration"});
  } else if (arguments.contains("sequence")) {
    const Json cuts = take(arguments, "items");
    if (cuts.size() != 1 || cuts[0].contains("to")) throw UsageError("--sequence needs exactly one clip");
    if (cuts[0].size() > 1) throw UsageError("--sequence takes a whole clip, without IN-OUT");
    params = cuts[0];
    params["sequence_text"] = read_text(take(arguments, "sequence"));
  } else if (!arguments.contains("items")) {
    throw UsageError("a playlist needs cuts, --file, or a clip and --sequence");
  }
  params.update(arguments);
  return params;
}

Json insertion(Json arguments, const TextReader&) {
  const Json item = arguments.value("item", Json::object());
  if (!item.contains("clip") && !item.contains("to")) throw UsageError("playlist insert needs a cut, @X,Z or --to");
  return edit_of("insert", std::move(arguments));
}

Json update(Json arguments, const TextReader&) {
  for (const Json& key : take(arguments, "reset")) arguments["item"][key.get<std::string>()] = nullptr;
  if (!arguments.contains("item")) throw UsageError("playlist update needs a field to change, such as --speed 2");
  return edit_of("update", std::move(arguments));
}

Json move(Json arguments, const TextReader&) { return edit_of("move", std::move(arguments)); }

Json removal(Json arguments, const TextReader&) {
  Json ops = Json::array();
  for (const Json& id : take(arguments, "ids")) ops.push_back({{"id", id}, {"op", "remove"}});
  return {{"ops", ops}};
}

Json edit(Json arguments, const TextReader& read_text) {
  if (arguments.empty()) throw UsageError("playlist edit needs a file of ops, or an option such as --loop");
  Json params{{"ops", Json::array()}};
  if (arguments.contains("file")) params = params_from_file(take(arguments, "file"), "ops", read_text);
  params.update(arguments);
  return params;
}

Json show(Json arguments, const TextReader& read_text) {
  if (arguments.empty()) throw UsageError("show set needs a file of cues, or an option such as --speed 2");
  if (!arguments.contains("file")) return arguments;
  Json params = params_from_file(take(arguments, "file"), "cues", read_text);
  // These only describe a show. Other keys go through, so that the server catches a misspelt one.
  if (params.contains("state")) take_all(params, {"time", "state", "speed", "next", "next_timed", "timecode"});
  params.update(arguments);
  return params;
}

Json transaction(Json arguments, const TextReader& read_text) {
  return params_from_file(take(arguments, "file"), "calls", read_text);
}

Json raw_call(Json arguments, const TextReader&) {
  return arguments.contains("params") ? take(arguments, "params") : Json::object();
}

}  // namespace mocapd::ctl::shape
