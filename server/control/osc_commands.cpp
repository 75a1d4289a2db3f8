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

struct OscCommand {
  enum class Value { None, Name, Number };

  std::string_view address;
  std::string_view method;
  Value value = Value::None;  ///< What comes first.
  std::string_view key;       ///< The parameter that it goes to.
  bool takes_character = false;
};

using enum OscCommand::Value;

constexpr std::array<OscCommand, 16> kCommands = {{
    {"/mocapd/play", "transport.play", None, "", true},
    {"/mocapd/pause", "transport.pause", None, "", true},
    {"/mocapd/stop", "transport.stop", None, "", true},
    {"/mocapd/next", "transport.next", None, "", true},
    {"/mocapd/cut", "transport.cut", Name, "item", true},
    {"/mocapd/seek", "transport.seek", Number, "time", true},
    {"/mocapd/speed", "transport.set", Number, "speed", true},
    {"/mocapd/go", "show.go"},
    {"/mocapd/goto", "show.goto", Name, "cue"},
    {"/mocapd/show/play", "show.play"},
    {"/mocapd/show/pause", "show.pause"},
    {"/mocapd/show/stop", "show.stop"},
    {"/mocapd/show/go", "show.go"},
    {"/mocapd/show/goto", "show.goto", Name, "cue"},
    {"/mocapd/show/seek", "show.seek", Number, "time"},
    {"/mocapd/show/speed", "show.set", Number, "speed"},
}};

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
  const auto refuse = [&] {
    const std::string_view first = command.value == Name ? "a name, then " : "a number, then ";
    throw InputError(Fault::InvalidValue, fmt::format("{} takes {}{}a button's value at most", command.address,
                                                      command.value == None ? "" : first,
                                                      command.takes_character ? "a character and " : ""));
  };
  OscCall call{std::string(command.method), Json::object()};
  std::span<const Argument> rest = message.arguments;
  if (command.value != None) {
    if (rest.empty()) refuse();
    call.parameters[command.key] = command.value == Name ? Json(text_of(rest[0])) : number_or_text(rest[0]);
    rest = rest.subspan(1);
  }

  if (const OscNumber* last = rest.empty() ? nullptr : std::get_if<OscNumber>(&rest.back())) {
    const bool names_character = command.takes_character && command.value != None && rest.size() == 1 &&
                                 last->is_integer && cast.named(last->text) != nullptr;
    if (!names_character && last->value == 0) return std::nullopt;
    if (!names_character) rest = rest.first(rest.size() - 1);
  }
  if (rest.size() > (command.takes_character ? 1 : 0)) refuse();
  if (!rest.empty()) call.parameters["character"] = text_of(rest[0]);
  return call;
}

}  // namespace mocapd
