#include "json.hpp"

#include <stdexcept>

#include <nlohmann/json.hpp>

namespace mocapd::client {
namespace {

bool is_too_deep(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size() && depth <= max_json_depth; ++i) {
    const char c = text[i];
    if (c == '"') in_string = !in_string;
    if (in_string && c == '\\') ++i;
    if (!in_string && (c == '[' || c == '{')) ++depth;
    if (!in_string && (c == ']' || c == '}')) --depth;
  }
  return depth > max_json_depth;
}

}  // namespace

Json parse_json(std::string_view text) {
  if (is_too_deep(text)) throw std::invalid_argument("nested more than " + std::to_string(max_json_depth) + " deep");
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();  // It starts with "[json.exception.parse_error.101] ".
    throw std::invalid_argument(std::string(message.substr(message.find(' ') + 1)));
  }
}

std::string to_text(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

}  // namespace mocapd::client
