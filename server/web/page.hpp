#pragma once

#include "web/http.hpp"

namespace mocapd {

/// One of the page's own files, from inside the binary or, for working on the page, from the folder MOCAPD_WEB_ROOT.
/// Throws HttpRefusal if there is none.
HttpResponse page_file(const HttpRequest& request);

}  // namespace mocapd
