#pragma once

// Who may use the web port. docs/access.md gives the rules. Each check throws HttpRefusal.

#include "config/stage_config.hpp"
#include "web/http.hpp"

namespace mocapd {

/// A name that is not listed may be another site's, which it has pointed at this machine.
void check_host(const HttpRequest& request, const WebConfig& config);
void check_origin(const HttpRequest& request, const WebConfig& config);
void check_token(const HttpRequest& request, const std::optional<std::string>& token);

}  // namespace mocapd
