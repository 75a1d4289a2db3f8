#pragma once

#include "cli/commands.hpp"
#include "stage/stage.hpp"

namespace mocapd {

/// The stage's configuration, with the command line's addresses in place of its own.
StageConfig with_ports(StageConfig config, const Ports& ports);

/// Opens the ports, says which they are, and plays the stage until SIGINT or SIGTERM. SIGHUP reads `file` again.
void serve(Stage stage, const Ports& ports, const std::optional<std::filesystem::path>& file);

}  // namespace mocapd
