#include "request.hpp"

#include <nlohmann/json.hpp>

#include "io.hpp"
#include "src/json.hpp"
#include "text.hpp"

namespace mocapd::ctl {
namespace {

using client::Json;

/// `CLIP` or `CLIP:IN-OUT`. A colon that is followed by more than the marks of a range belongs to the clip's name.
Json item_from_cut(const std::string& cut) {
  const auto colon = cut.rfind(':');
  const bool has_range =
      colon != std::string::npos && cut.find_first_not_of("0123456789.,-", colon + 1) == std::string::npos;
  if (!has_range) return {{"clip", cut}};

  const std::string mistake = "'" + cut + "' is not a cut: expected CLIP or CLIP:IN-OUT, such as walk:0.5-2";
  const auto dash = cut.find('-', colon);
  if (colon == 0 || dash == std::string::npos) throw UsageError(mistake);

  Json item{{"clip", cut.substr(0, colon)}};
  const auto add_time = [&](const char* key, const std::string& text) {
    if (text.empty()) return;
    const auto seconds = parse_seconds(text);
    if (!seconds) throw UsageError(mistake);
    item[key] = *seconds;
  };
  add_time("in", cut.substr(colon + 1, dash - colon - 1));
  add_time("out", cut.substr(dash + 1));
  return item;
}

Json playlist_from_file(const std::string& path) {
  try {
    Json playlist = client::parse_json(read_text_file(path));
    if (playlist.is_array()) return {{"items", playlist}};
    if (!playlist.is_object()) throw std::invalid_argument("expected a playlist or an array of items");
    // These describe a playlist and cannot be set. Other keys go through, so that the server catches a misspelt one.
    playlist.erase("revision");
    playlist.erase("duration");
    return playlist;
  } catch (const std::invalid_argument& error) {
    throw std::runtime_error((path == "-" ? "standard input" : path) + ": " + error.what());
  }
}

Json playlist_params(const PlaylistSource& source) {
  Json params;
  if (!source.file.empty()) {
    params = playlist_from_file(source.file);
  } else if (!source.sequence_file.empty()) {
    if (source.cuts.size() != 1) throw UsageError("--sequence needs exactly one clip");
    params = item_from_cut(source.cuts.front());
    if (params.size() > 1) throw UsageError("--sequence takes a whole clip, without IN-OUT");
    params["sequence_text"] = read_text_file(source.sequence_file);
  } else {
    if (source.cuts.empty()) throw UsageError("playlist set needs cuts, --file, or a clip and --sequence");
    for (const std::string& cut : source.cuts) params["items"].push_back(item_from_cut(cut));
  }
  if (source.loop) params["loop"] = *source.loop;
  return params;
}

Json call_params(const std::string& text) {
  try {
    Json params = client::parse_json(text);
    if (!params.is_object()) throw UsageError(R"(the parameters must be a JSON object, such as '{"time": 2}')");
    return params;
  } catch (const std::invalid_argument& error) {
    throw UsageError(std::string("the parameters are not JSON: ") + error.what());
  }
}

}  // namespace

Request request_for(const Invocation& invocation) {
  const auto for_character = [&](std::string method, Json params = Json::object()) {
    if (invocation.characters.size() > 1) throw UsageError("only watch takes more than one --character");
    if (!invocation.characters.empty()) params["character"] = invocation.characters.front();
    return Request{std::move(method), client::to_text(params)};
  };
  switch (invocation.command) {
    case Command::Status:
      return {"server.status", "{}"};
    case Command::Clips:
      return {"clip.list", "{}"};
    case Command::Play:
      return for_character("transport.play");
    case Command::Pause:
      return for_character("transport.pause");
    case Command::Stop:
      return for_character("transport.stop");
    case Command::Seek:
      return for_character("transport.seek", {{"time", invocation.seek_time}});
    case Command::PlaylistGet:
      return for_character("playlist.get");
    case Command::PlaylistSet:
      return for_character("playlist.set", playlist_params(invocation.playlist));
    case Command::Call:
      return for_character(invocation.method, call_params(invocation.params));
    case Command::Watch:
      break;
  }
  throw std::logic_error("watch does not use the control port");
}

}  // namespace mocapd::ctl
