#include "config/stage_file.hpp"

#include <cmath>
#include <set>

#include <fmt/format.h>

#include "config/character_json.hpp"
#include "config/input_json.hpp"
#include "config/library_json.hpp"
#include "config/output_json.hpp"
#include "config/playlist_json.hpp"
#include "config/port_json.hpp"
#include "config/show_json.hpp"
#include "config/steering_json.hpp"
#include "support/text.hpp"
#include "support/wall_time.hpp"

namespace mocapd {

namespace {

constexpr std::size_t kMostOutputs = 256;

/// A playlist as only a stage file may have it.
struct WrittenPlaylist {
  Playlist playlist;
  std::optional<std::string> clip;
  std::optional<std::filesystem::path> sequence;
};

FieldTable<WrittenPlaylist> written_playlist_fields() {
  using Written = WrittenPlaylist;
  const auto items = [](auto& written) -> auto& { return written.playlist.items; };
  return FieldTable<Written>()
      .add("items", items, item_list(), "The items, in the order in which they play.")
      .add("clip", &Written::clip, value::text(), "One clip, in place of items.")
      .add("sequence", &Written::sequence, value::path(), "A resequence file that cuts that clip.")
      .add_all(playlist_option_fields(), &Written::playlist)
      .ignoring(kReportedPlaylistKeys)
      .then([](const Field& object, Written& written) {
        if (!written.clip && !written.sequence) return;
        if (object["items"]) object["items"].fail(R"(a playlist has either "items", or a "clip" and its "sequence")");
        if (!written.clip) object["clip"].fail_expecting("text");
        if (!written.sequence) written.playlist.items = {Item{.clip = *written.clip}};
      });
}

ValueType<CharacterConfig> character_type() {
  const FieldTable<WrittenPlaylist> playlist = written_playlist_fields();
  const Schema written_schema = playlist.schema().or_null().with(
      {{"description", "Items, or a clip with an optional resequence file."},
       {"not", {{"type", "object"}, {"required", OrderedJson::array({"items", "clip"})}}},
       {"dependencies", {{"sequence", OrderedJson::array({"clip"})}}}});
  const Schema playlist_schema = Schema::any_of({written_schema.named("playlist"), value::text().schema});
  const auto read_playlist = [playlist](const Field& field, CharacterConfig& character) {
    if (field.is_text()) {
      const bool is_path = field.text().find_first_of("/\\") != std::string::npos || field.text().ends_with(".json");
      character.saved_playlist = {field.text(), is_path ? std::optional(field.file_path()) : std::nullopt};
      return;
    }
    WrittenPlaylist written = playlist.read(field);
    character.settings.playlist = std::move(written.playlist);
    if (written.sequence) character.sequence = {*written.clip, *written.sequence};
  };
  const auto name = [](auto& character) -> auto& { return character.settings.name; };
  const auto type = FieldTable<CharacterConfig>()
                        .add("name", name, value::name(), "A name that no other character has.")
                        .required()
                        .add("count", &CharacterConfig::count, value::whole_number(1, kMostWrittenCharacters),
                             "Makes so many characters, with -1, -2 and so on after the name.")
                        .add_all(character_fields(), &CharacterConfig::settings)
                        .add_custom("playlist", playlist_schema,
                                    "What it opens with, or the name or the file of a saved playlist.", read_playlist)
                        .type()
                        .with({{"description", "One figure on the stage."}});
  return type.described_as(type.schema.named("character"));
}

ValueType<std::chrono::nanoseconds> epoch_type() {
  const ValueType<double> since_1970 = value::number(0, 7'258'118'400);  // Up to the year 2200.
  const auto read = [since_1970](const Field& field) -> std::chrono::nanoseconds {
    if (!field.is_text()) return std::chrono::microseconds(std::llround(since_1970.read(field) * 1e6));
    const std::optional<std::chrono::nanoseconds> time = parse_wall_time(field.text());
    if (!time) field.fail_expecting(R"(a time such as "2027-03-01T19:30:00Z", or the seconds since 1970)");
    return *time;
  };
  return {Schema::any_of({value::text().schema.with({{"format", "date-time"}}), since_1970.schema}), read};
}

ValueType<StreamConfig> stream_type() {
  using namespace value;
  using std::chrono::microseconds;
  const ValueType<std::uint64_t> count = whole_number(0, 10'000);
  const ValueType<microseconds> spin{count.schema,
                                     [count](const Field& field) { return microseconds(count.read(field)); },
                                     [](microseconds time) { return OrderedJson(time.count()); }};
  return port_fields<StreamConfig>()
      .add("max_datagram", &StreamConfig::max_datagram, whole_number(512, 65507), "The most bytes in a UDP datagram.")
      .add("spin_us", &StreamConfig::spin, spin,
           "How many microseconds before each deadline the tick thread stops sleeping.")
      .add("priority", &StreamConfig::priority, whole_number(0, 99), "The tick thread's real-time priority. 0 is none.")
      .add("threads", &StreamConfig::threads, whole_number(1, 64),
           "The most threads that pose a crowd. By default there is one for each core, up to 8.")
      .add("token_file", &StreamConfig::token_file, path(),
           "The file that holds the token which subscribers must give.")
      .type();
}

ValueType<ControlConfig> control_type() {
  return port_fields<ControlConfig>()
      .add("token_file", &ControlConfig::token_file, value::path(),
           "The file that holds the token which controllers must give.")
      .type();
}

ValueType<WebConfig> web_type() {
  using namespace value;
  return port_fields<WebConfig>()
      .add("enabled", &WebConfig::enabled, boolean(), "False opens no web port.")
      .add("allowed_hosts", &WebConfig::allowed_hosts, list(name(), kMostAllowed),
           "Other names by which browsers may reach the server.")
      .add("allowed_origins", &WebConfig::allowed_origins, list(name(), kMostAllowed),
           "Other sites whose pages may use the server.")
      .then([](const Field& object, WebConfig& web) { web.is_port_given = static_cast<bool>(object["port"]); })
      .type();
}

ValueType<OscConfig> osc_type() {
  const auto reply = FieldTable<Address>()
                         .add("host", &Address::host, value::name(), "The address to send to.")
                         .add("port", &Address::port, value::whole_number(1, 65535), "The port to send to.")
                         .required();
  return port_fields<OscConfig>()
      .add("allow", &OscConfig::allow, value::list(value::name(), kMostAllowed),
           "The addresses or networks that are obeyed.")
      .add("reply", &OscConfig::reply, reply.type(),
           "Where replies and the show's events are sent. Without it, none are.")
      .type();
}

void check_inputs_differ(const Field& list, const std::vector<InputConfig>& inputs) {
  const std::vector<Field> fields = list.elements(kMostInputs);
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    const InputConfig& input = inputs[index];
    for (const InputConfig& earlier : std::span(inputs).first(input.name.empty() ? 0 : index)) {
      if (earlier.name == input.name) fields[index]["name"].fail("another input is named " + in_quotes(input.name));
      if (earlier.address != input.address || input.address.port == 0) continue;
      fields[index]["port"].fail(fmt::format("{} is the port of {} too", input.address.port, in_quotes(earlier.name)));
    }
  }
}

/// Each has to be unlike the rest.
std::set<std::string> names_of_characters(const Field& list, std::vector<CharacterConfig>& characters) {
  std::set<std::string> names;
  const std::vector<Field> fields = list.elements(kMostWrittenCharacters);
  for (std::size_t index = 0; index < fields.size(); ++index) {
    const Field name = fields[index]["name"];
    if (!name.is_text()) continue;
    characters[index].settings.name = name.text();  // Even one that is wrong is known by its name.
    const std::optional<std::size_t> count = characters[index].count;
    if (names.size() + count.value_or(1) > kMostWrittenCharacters) {
      list.fail(fmt::format("their counts come to more than the limit of {}", kMostWrittenCharacters), Fault::Limit);
    }
    name.read_apart([&] {
      for (const std::string& own : names_of_copies(name.text(), count)) {
        if (!names.insert(own).second) name.fail("another character is named " + in_quotes(own));
      }
    });
  }
  return names;
}

void finish_stage(const Field& root, StageConfig& config) {
  check_inputs_differ(root["inputs"], config.inputs);
  check_outputs_differ(root["outputs"], config.outputs);
  const std::set<std::string> names = names_of_characters(root["characters"], config.characters);
  if (const Address& control = config.control.address; control.port != 0 && control == config.stream.address) {
    root["control"]["port"].fail(fmt::format("{} is the stream's port too", control.port));
  }

  const std::vector<Field> outputs = root["outputs"].elements(kMostOutputs);
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    auto* vmc = std::get_if<VmcOutputConfig>(&config.outputs[index]);
    if (vmc == nullptr || !vmc->character.empty()) continue;
    if (names.size() != 1) outputs[index]["character"].fail_expecting("text");
    vmc->character = *names.begin();
  }

  // A folder that the file names may be a link, which the closing slash follows. One in the state's folder may not.
  for (const auto& [folder, usual] :
       {std::pair(&config.playlists_dir, "playlists"), {&config.recordings_dir, "recordings"}}) {
    if (*folder) {
      **folder /= "";
    } else if (config.state_dir) {
      *folder = *config.state_dir / usual;
    }
  }
}

const FieldTable<StageConfig>& stage_fields() {
  using namespace value;
  using Config = StageConfig;
  static const auto table =
      FieldTable<Config>()
          .add_custom("$schema", text().schema, "Where an editor finds this schema.", [](const Field&, Config&) {})
          .add("tick_rate", &Config::tick_rate, number(kSlowestTickRate, kFastestTickRate),
               "How many frames are sent a second.")
          .add("epoch", &Config::epoch, epoch_type(),
               "The wall-clock time of tick 0, which servers that share a show have in common.")
          .add("library", &Config::library, library_type(), "Where the clips are.")
          .required()
          .add(
              "gaits", [](auto& config) -> auto& { return config.library.gaits; }, gaits_type(),
              "Sets of locomotion clips, by name.")
          .add("characters", &Config::characters, list(character_type(), kMostWrittenCharacters),
               "The characters that open the show.")
          .add("show", &Config::show, show_type(), "One clock for every character, with its cues and its timecode.")
          .add("stream", &Config::stream, stream_type(), "The stream port, on TCP and UDP.")
          .add("control", &Config::control, control_type(), "The JSON-RPC control port.")
          .add("web", &Config::web, web_type(), "The port for the page, WebSocket and metrics.")
          .add("osc", &Config::osc, osc_type(), "The port that takes cues as OSC. Without this section there is none.")
          .add("inputs", &Config::inputs, list(input_type(), kMostInputs), "The ports that take live performers.")
          .add("outputs", &Config::outputs, list(output_type(), kMostOutputs),
               "Addresses that are sent frames without asking.")
          .add("state_dir", &Config::state_dir, path(),
               "Where edits are kept, so that the show resumes after a restart.")
          .add("playlists_dir", &Config::playlists_dir, path(),
               "Where playlist.save writes. By default that is playlists in state_dir.")
          .add("recordings_dir", &Config::recordings_dir, path(),
               "Where record.start writes. By default that is recordings in state_dir.")
          .then(finish_stage);
  return table;
}

}  // namespace

StageConfig read_stage_config(const Json& document, const DocumentContext& context) {
  StageConfig config = stage_fields().read(Field(document, &context));
  Json rest = Json::object();
  for (const auto& entry : document.items()) {
    if (entry.key() != "characters") rest[entry.key()] = entry.value();
  }
  config.document = std::make_shared<const Json>(std::move(rest));
  config.folder = context.folder;
  return config;
}

std::span<const KeyDescription> stage_keys() { return stage_fields().keys(); }

OrderedJson stage_schema() {
  const Schema schema = stage_fields().schema();
  OrderedJson json = {{"$schema", "http://json-schema.org/draft-07/schema#"},
                      {"title", "mocapd stage"},
                      {"description", "The clips, characters and ports of a show. Paths are relative to this file."}};
  json.update(schema.json);
  json["definitions"] = schema.definitions;
  return json;
}

}  // namespace mocapd
