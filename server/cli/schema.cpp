#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "config/stage_file.hpp"

namespace mocapd {

void run_schema() { fmt::print("{}\n", to_text(stage_schema(), 2)); }

}  // namespace mocapd
