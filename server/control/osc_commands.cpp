#include "control/osc_commands.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>
#include <lo/lo.h>

#include "formats/text/scanner.hpp"
#include "json/document.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

struct OscParameter {
  enum class Kind { Name, Number };
  std::string_view key;  ///< A dot leads into an object. It is empty for none.
  Kind kind = Kind::Name;
};

struct OscCommand {
  std::string_view address;
  std::string_view method;
  std::array<OscParameter, 4> parameters;  ///< What comes first, in order.
  bool takes_character = false;
  bool loops = false;
};

using enum OscParameter::Kind;
constexpr auto kCommands = std::to_array<OscCommand>({
    {"/mocapd/play", "transport.play", {}, true},
    {"/mocapd/pause", "transport.pause", {}, true},
    {"/mocapd/stop", "transport.stop", {}, true},
    {"/mocapd/next", "transport.next", {}, true},
    {"/mocapd/cut", "transport.cut", {{{"item"}}}, true},
    {"/mocapd/seek", "transport.seek", {{{"time", Number}}}, true},
    {"/mocapd/speed", "transport.set", {{{"speed", Number}}}, true},
    {"/mocapd/go", "show.go"},
    {"/mocapd/goto", "show.goto", {{{"cue"}}}},
    {"/mocapd/show/play", "show.play"},
    {"/mocapd/show/pause", "show.pause"},
    {"/mocapd/show/stop", "show.stop"},
    {"/mocapd/show/go", "show.go"},
    {"/mocapd/show/goto", "show.goto", {{{"cue"}}}},
    {"/mocapd/show/seek", "show.seek", {{{"time", Number}}}},
    {"/mocapd/show/speed", "show.set", {{{"speed", Number}}}},
    {"/mocapd/layer/play", "layer.set", {{{"layer"}, {"clip"}, {"mask"}}}, true},
    {"/mocapd/layer/loop", "layer.set", {{{"layer"}, {"clip"}, {"mask"}}}, true, true},
    {"/mocapd/layer/weight", "layer.set", {{{"layer"}, {"weight", Number}}}, true},
    {"/mocapd/layer/remove", "layer.remove", {{{"layer"}}}, true},
    {"/mocapd/aim/set", "aim.set", {{{"part"}, {"at.target"}}}, true},
    {"/mocapd/aim/remove", "aim.remove", {{{"part"}}}, true},
    {"/mocapd/steer/to", "steer.to", {{{"x", Number}, {"z", Number}}}, true},
    {"/mocapd/steer/face", "steer.to", {{{"x", Number}, {"z", Number}, {"face", Number}}}, true},
    {"/mocapd/steer/move", "steer.move", {{{"vx", Number}, {"vz", Number}}}, true},
    {"/mocapd/steer/release", "steer.release", {}, true},
    {"/mocapd/target", "target.set", {{{"target"}, {"x", Number}, {"y", Number}, {"z", Number}}}},
});

const OscCommand& command_at(const std::string& address) {
  const auto* const found = std::ranges::find(kCommands, address, &OscCommand::address);
  if (found != kCommands.end()) return *found;
  std::vector<std::string> known;
  known.reserve(kCommands.size());
  for (const OscCommand& command : kCommands) known.emplace_back(command.address);
  throw InputError(Fault::InvalidValue,
                   fmt::format("there is no address {}; {}", in_quotes(address), suggestion(address, known)));
}

/// An argument is not aligned as liblo's union of them is.
template <class Number>
OscNumber number_in(const void* bytes) {
  Number number{};
  std::memcpy(&number, bytes, sizeof number);
  std::string text = fmt::format("{}", number);
  const std::optional<double> value = parse_number(text);  // By way of the text, so that the float 0.1 is 0.1.
  if (!value || !std::isfinite(*value)) throw InputError(Fault::InvalidValue, text + " is not a number");
  return {*value, std::move(text), std::is_integral_v<Number>};
}

using Argument = std::variant<std::string, OscNumber>;

std::string text_of(const Argument& argument) {
  const auto* number = std::get_if<OscNumber>(&argument);
  return number ? number->text : std::get<std::string>(argument);
}

/// Text that is not a number stays text, since it may be timecode.
Json number_or_text(const Argument& argument) {
  const std::string text = text_of(argument);
  const std::optional<double> number = parse_number(text);
  return number ? Json(*number) : Json(text);
}

[[noreturn]] void refuse_arguments(const OscCommand& command) {
  std::string first;
  for (const auto& [key, kind] : command.parameters) {
    if (!key.empty()) first += kind == Name ? "a name, then " : "a number, then ";
  }
  throw InputError(Fault::InvalidValue, fmt::format("{} takes {}{}a button's value at most", command.address, first,
                                                    command.takes_character ? "a character and " : ""));
}

/// Gives the arguments that are left.
std::span<const Argument> read_parameters(const OscCommand& command, std::span<const Argument> rest, Json& parameters) {
  for (const auto& [key, kind] : command.parameters) {
    if (key.empty()) break;
    if (rest.empty()) refuse_arguments(command);
    const std::size_t dot = key.find('.');
    Json& object = dot == std::string_view::npos ? parameters : parameters[key.substr(0, dot)];
    object[key.substr(dot + 1)] = kind == Name ? Json(text_of(rest[0])) : number_or_text(rest[0]);
    rest = rest.subspan(1);
  }
  return rest;
}

}  // namespace

OscMessage parse_osc_message(std::span<char> bytes) {
  const std::unique_ptr<void, decltype(&lo_message_free)> parsed(
      lo_message_deserialise(bytes.data(), bytes.size(), nullptr), lo_message_free);
  if (!parsed) throw InputError(Fault::InvalidValue, "it is not an OSC message");

  OscMessage message{bytes.data()};
  lo_arg* const* values = lo_message_get_argv(parsed.get());
  for (const char type : std::string_view(lo_message_get_types(parsed.get()))) {
    const void* value = *values++;
    if (type == LO_STRING || type == LO_SYMBOL) {
      const std::string text = static_cast<const char*>(value);
      if (!is_utf8(text)) throw InputError(Fault::InvalidValue, in_quotes(text) + " is not UTF-8");
      message.arguments.emplace_back(text);
    } else if (type == LO_INT32 || type == LO_INT64) {
      message.arguments.emplace_back(type == LO_INT32 ? number_in<std::int32_t>(value)
                                                      : number_in<std::int64_t>(value));
    } else if (type == LO_FLOAT || type == LO_DOUBLE) {
      message.arguments.emplace_back(type == LO_FLOAT ? number_in<float>(value) : number_in<double>(value));
    } else if (type == LO_TRUE || type == LO_FALSE) {
      message.arguments.emplace_back(type == LO_TRUE ? OscNumber{1, "1"} : OscNumber{0, "0"});
    } else if (type != LO_INFINITUM && type != LO_NIL) {
      throw InputError(Fault::InvalidValue, "an argument has to be a string, a number, true, false or an impulse");
    }
  }
  return message;
}

std::optional<OscCall> call_for(const OscMessage& message, const Cast& cast) {
  const OscCommand& command = command_at(message.address);
  OscCall call{std::string(command.method), command.loops ? Json{{"loop", true}} : Json::object()};
  // A name may come before the numbers of a place or a velocity, as a target's does.
  std::vector<Argument> arguments = message.arguments;
  const auto* name = arguments.empty() ? nullptr : std::get_if<std::string>(arguments.data());
  const bool takes_numbers = command.method.starts_with("steer.") && !command.parameters[0].key.empty();
  if (takes_numbers && name != nullptr && !parse_number(*name)) {
    call.parameters["character"] = *name;
    arguments.erase(arguments.begin());
  }
  std::span<const Argument> rest = read_parameters(command, arguments, call.parameters);

  if (const OscNumber* last = rest.empty() ? nullptr : std::get_if<OscNumber>(&rest.back())) {
    const bool names_character = command.takes_character && !command.parameters[0].key.empty() && rest.size() == 1 &&
                                 last->is_integer && cast.named(last->text) != nullptr;
    if (!names_character && last->value == 0) return std::nullopt;
    if (!names_character) rest = rest.first(rest.size() - 1);
  }
  if (rest.size() > (command.takes_character ? 1 : 0)) refuse_arguments(command);
  if (!rest.empty()) call.parameters["character"] = text_of(rest[0]);
  return call;
}

}  // namespace mocapd
