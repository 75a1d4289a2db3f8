#pragma once

// What each OSC address means. docs/osc.md lists them.

#include <variant>

#include <nlohmann/json.hpp>

#include "stage/cast.hpp"

namespace mocapd {

/// A number, with the shortest text that gives it, since a desk sends the label 1.5 as a float.
struct OscNumber {
  double value = 0;
  std::string text;
  bool is_integer = false;  ///< It came as one.
};

/// A message. True and false are the numbers 1 and 0, and an impulse is no argument at all.
struct OscMessage {
  std::string address;
  std::vector<std::variant<std::string, OscNumber>> arguments;
};

/// Throws InputError if the bytes are not one message, or have an argument of another kind.
OscMessage parse_osc_message(std::span<char> bytes);

struct OscCall {
  std::string method;
  nlohmann::json parameters;
};

/// The call that a message stands for, or nothing for the release of a button. Throws InputError.
std::optional<OscCall> call_for(const OscMessage& message, const Cast& cast);

}  // namespace mocapd
