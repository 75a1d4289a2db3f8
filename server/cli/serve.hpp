#pragma once

#include "cli/commands.hpp"
#include "stage/stage.hpp"

namespace mocapd {

/// Opens the ports, says which they are, and plays the stage until SIGINT or SIGTERM.
void serve(Stage& stage, const Ports& ports);

}  // namespace mocapd
