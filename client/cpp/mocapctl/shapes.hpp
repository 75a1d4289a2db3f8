#pragma once

#include "json_value.hpp"

/// Each turns a command's arguments into its method's parameters, and reads any file that they name.
/// They throw `UsageError` for arguments that do not go together.
namespace mocapd::ctl::shape {

Json cut(Json arguments);
Json new_character(Json arguments);
Json playlist(Json arguments);
Json insertion(Json arguments);
Json update(Json arguments);
Json move(Json arguments);
Json removal(Json arguments);
Json edit(Json arguments);
Json transaction(Json arguments);
Json raw_call(Json arguments);

}  // namespace mocapd::ctl::shape
