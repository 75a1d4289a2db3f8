#pragma once

// Lays out JSON for a terminal. Every text is escaped, and a field that is missing shows as `-`.

#include <string>
#include <vector>

#include "json_value.hpp"

namespace mocapd::ctl {

using Row = std::vector<std::string>;

/// Null unless `object` has the key.
const Json& field(const Json& object, const std::string& key);

std::string cell(const Json& value);
std::string cell(const Json& object, const std::string& key);

/// At least one row, all of one length.
std::string aligned(const std::vector<Row>& rows);

/// A row for each of `objects` and a column for each of `keys`.
std::string table(const Json& objects, const Row& keys);

}  // namespace mocapd::ctl
