#include "stage/stage_export.hpp"

#include <unordered_map>

#include "config/character_json.hpp"
#include "config/cue_json.hpp"
#include "config/playlist_json.hpp"
#include "config/saved_playlists.hpp"
#include "config/stage_file.hpp"

namespace mocapd {
namespace {

namespace fs = std::filesystem;

/// Null if it is absent. It never adds the key.
Json* member(Json* object, const char* key) {
  return object != nullptr && object->is_object() && !object->value(key, Json()).is_null() ? &object->at(key) : nullptr;
}

/// Makes a stage file's document fit to hand over.
class DocumentCleaner {
 public:
  DocumentCleaner(const StageConfig& config, fs::path folder) : context_{config.folder}, folder_(std::move(folder)) {}

  std::vector<std::string> clean(Json& stage) {
    stage.erase("$schema");
    for (const char* key : {"epoch", "state_dir", "playlists_dir", "recordings_dir"}) leave_out(&stage, "", key);
    // A port that has lost its token must not stay open to the network.
    for (const char* port : {"stream", "control"}) {
      if (!leave_out(member(&stage, port), port, "token_file")) continue;
      for (const char* section : {port, "web"}) leave_out(member(&stage, section), section, "host");
    }
    Json none = Json::array();
    Json& outputs = member(&stage, "outputs") ? stage["outputs"] : none;
    for (std::size_t index = 0; index < outputs.size(); ++index) {
      clean_output(outputs[index], index_path("outputs", index));
    }

    Json* library = member(&stage, "library");
    for (Json& folder : member(library, "folders") ? library->at("folders") : none) relocate(&folder);
    relocate(member(library, "uploads"));
    // A device is named in the same way on every machine.
    Json* source = member(member(member(&stage, "show"), "timecode"), "path");
    if (source != nullptr && !source->get<std::string>().starts_with("/dev/")) relocate(source);
    return std::move(left_out_);
  }

 private:
  bool leave_out(Json* object, const std::string& path, const char* key) {
    if (member(object, key) == nullptr) return false;
    object->erase(key);
    left_out_.push_back(join_path(path, key));
    return true;
  }

  void clean_output(Json& output, const std::string& path) {
    for (const char* key : {"credentials_file", "token_file", "user", "password_file"}) leave_out(&output, path, key);
    Json* tls = member(&output, "tls");
    for (const char* key : {"cert_file", "key_file"}) leave_out(tls, path + ".tls", key);
    relocate(member(tls, "ca_file"));
    if (member(&output, "url") == nullptr) return;
    for (Json& url : output["url"]) {  // A lone text is its own only element.
      std::string text = url;
      const std::size_t scheme = text.find("://");
      const std::size_t start = scheme == std::string::npos ? 0 : scheme + 3;
      if (text.find('@', start) == std::string::npos) continue;
      url = text.erase(start, text.rfind('@') + 1 - start);
      left_out_.push_back("the user and password in " + path + ".url");
    }
  }

  void relocate(Json* path) const {
    if (path == nullptr) return;
    // Only the base has its links followed, since `..` leads out of the real folder. A link to the clips stays a link.
    const fs::path written = Field(*path, &context_).file_path().lexically_relative(context_.folder);
    const fs::path whole = written.empty() || fs::path(path->get<std::string>()).is_absolute()
                               ? fs::path(path->get<std::string>())
                               : fs::weakly_canonical(fs::absolute(context_.folder / ".")) / written;
    std::string relative = whole.lexically_normal().lexically_relative(fs::weakly_canonical(folder_)).generic_string();
    if (relative.size() > 1 && relative.ends_with('/')) relative.pop_back();
    *path = relative;
  }

  DocumentContext context_;
  fs::path folder_;
  std::vector<std::string> left_out_;
};

OrderedJson exported(const Character& character) {
  OrderedJson json = to_saved_json(character.settings(*character.playlist));
  const Playlist& playlist = *character.playlist;
  const OrderedJson items = json["playlist"]["items"];
  json["playlist"] = playlist_option_fields().write(playlist, FieldTable<Playlist>::Defaults::LeftOut);
  if (!items.empty()) json["playlist"]["items"] = items;
  if (json["playlist"].empty()) json.erase("playlist");
  return json;
}

/// Writes cues so that they need nothing of the server that had them.
class CueExporter {
 public:
  /// A server that starts from a stage file numbers its items in order.
  explicit CueExporter(const Cast& cast) {
    for (const CharacterId id : cast.ids()) {
      for (const Item& item : cast[id].playlist->items) new_ids_.emplace(item.id, new_ids_.size() + 1);
    }
  }

  OrderedJson write(CueSettings cue) const {
    Json calls = *cue.calls;
    for (Json& call : calls) {
      if (const std::optional<std::string> name = playlist_loaded_by(Field(call))) {
        call["method"] = "playlist.set";
        call["params"].erase("name");
        call["params"].update(cue.playlists->at(*name));
      }
      Json* parameters = member(&call, "params");
      renumber(member(parameters, "item"));
      if (member(parameters, "ops") == nullptr) continue;
      for (Json& op : parameters->at("ops")) {
        for (const char* key : {"id", "before"}) renumber(member(&op, key));
      }
    }
    cue.calls = std::make_shared<const Json>(std::move(calls));
    return to_saved_json(cue);
  }

 private:
  void renumber(Json* item) const {
    if (item == nullptr || !item->is_number()) return;
    if (const auto found = new_ids_.find(item->get<ItemId>()); found != new_ids_.end()) *item = found->second;
  }

  std::unordered_map<ItemId, ItemId> new_ids_;
};

}  // namespace

ExportedStage export_stage(const StageConfig& config, const StageState& state, const std::optional<fs::path>& folder) {
  Json document = config.document ? *config.document : Json::object();
  ExportedStage result{OrderedJson::object()};
  result.left_out = DocumentCleaner(config, folder.value_or(fs::absolute(config.folder / "."))).clean(document);

  for (std::size_t index = 0; index < config.outputs.size(); ++index) {  // The only character may now have company.
    const auto* vmc = std::get_if<VmcOutputConfig>(&config.outputs[index]);
    if (vmc != nullptr && config.document) document["outputs"][index]["character"] = vmc->character;
  }
  document["characters"] = Json::array();
  if (state.show && member(&document, "show") == nullptr) document["show"] = Json::object();
  for (const KeyDescription& key : stage_keys()) {
    const std::string name(key.name);
    const Json* value = member(&document, name.c_str());
    const bool says_nothing =
        value == nullptr || ((name == "stream" || name == "control" || name == "web") && value->empty());
    if (!says_nothing) result.stage[name] = *value;
  }
  for (const CharacterId id : state.cast.ids()) result.stage["characters"].push_back(exported(state.cast[id]));
  if (!state.show) return result;

  result.stage["show"].erase("cues");
  const CueExporter cues(state.cast);
  for (const CueList::Entry& entry : state.show->cues->entries()) {
    result.stage["show"]["cues"].push_back(cues.write(entry.cue->settings()));
  }
  return result;
}

}  // namespace mocapd
