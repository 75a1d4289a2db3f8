#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

namespace mocapd::client {

/// Keeps keys in the order in which they were written.
using Json = nlohmann::ordered_json;

/// Copying and printing recurse, so depth is bounded before either can happen.
inline constexpr int max_json_depth = 64;

/// It may have comments, as a stage file may. Throws `std::invalid_argument` with the line and column of a fault.
Json parse_json(std::string_view text);

/// One line. Bytes that are not UTF-8 become U+FFFD.
std::string to_text(const Json& json);

}  // namespace mocapd::client
