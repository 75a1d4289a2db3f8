#pragma once

#include "json/document.hpp"

namespace mocapd {

/// The table of methods as an OpenRPC document.
OrderedJson openrpc_document();

}  // namespace mocapd
