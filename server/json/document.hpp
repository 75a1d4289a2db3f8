#pragma once

#include <functional>
#include <string>

#include <nlohmann/json_fwd.hpp>

#include "support/text_file.hpp"

namespace mocapd {

using Json = nlohmann::json;

/// For what people read: it keeps fields in the order in which they were added.
using OrderedJson = nlohmann::ordered_json;

inline constexpr std::size_t kMostJsonDepth = 32;

/// Parses JSON that may have comments. Throws InputError, with the line and column, for bad syntax (Fault::BadFile),
/// a repeated key or too deep a nesting.
Json parse_json(const Source& source, std::size_t most_depth = kMostJsonDepth);

/// The line of the value at a path such as `characters[0].name`, or of the nearest value around it that exists.
std::size_t line_of(const Source& source, const std::string& path);

/// Reads a JSON file and gives it to `use`. An InputError from either gets the file's name and the line of its path.
void with_json_file(const std::filesystem::path& path, std::size_t max_bytes,
                    const std::function<void(const Json& document, const Source& source)>& use,
                    std::size_t most_depth = kMostJsonDepth);

/// One line. Bytes that are not UTF-8, as a file's name may have, are replaced.
std::string to_text(const OrderedJson& value, int indent = -1);

}  // namespace mocapd
