#include "json.hpp"

#include <stdexcept>

#include <nlohmann/json.hpp>

#include "json_depth.hpp"

namespace mocapd::client {

Json parse_json(std::string_view text) {
  if (nests_deeper_than(text, max_json_depth)) {
    throw std::invalid_argument("nested more than " + std::to_string(max_json_depth) + " deep");
  }
  try {
    return Json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();  // It starts with "[json.exception.parse_error.101] ".
    throw std::invalid_argument(std::string(message.substr(message.find(' ') + 1)));
  }
}

std::string to_text(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

}  // namespace mocapd::client
