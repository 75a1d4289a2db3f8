#pragma once

#include "cli/commands.hpp"
#include "stage/stage.hpp"

namespace mocapd {

/// The stage's configuration, with the command line's addresses in place of its own.
StageConfig with_ports(StageConfig config, const Ports& ports);

/// Opens the ports, says which they are, and plays the stage until SIGINT or SIGTERM. SIGHUP reads the options'
/// stage file again, if they have one. Throws std::runtime_error at the end if a recording could not be written.
void serve(Stage stage, const ServeOptions& options);

}  // namespace mocapd
