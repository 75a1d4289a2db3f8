#pragma once

#include "control/session.hpp"
#include "web/http.hpp"

namespace mocapd {

/// In Prometheus's text format.
HttpResponse metrics(ControlServices& services);

/// 503 if the tick has stalled.
HttpResponse health(const StreamContext& context, const TickStats& stats, Clock::Time now);

}  // namespace mocapd
