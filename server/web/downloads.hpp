#pragma once

#include "show/show.hpp"
#include "web/http.hpp"

namespace mocapd {

/// Answers a request under /api, which may take seconds. Throws HttpRefusal or InputError.
HttpResponse download(Show& show, const HttpRequest& request);

}  // namespace mocapd
