#pragma once

#include <string>
#include <string_view>

#include "invocation.hpp"

namespace mocapd::ctl {

/// A command's result, given as JSON text, laid out for people. A field that the server left out shows as `-`.
std::string report(Command command, std::string_view result);

}  // namespace mocapd::ctl
