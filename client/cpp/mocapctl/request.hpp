#pragma once

#include <string>

#include "invocation.hpp"

namespace mocapd::ctl {

/// A call to the control port.
struct Request {
  std::string method;
  std::string params;  ///< The text of a JSON object.
};

/// The call that carries out any command but `watch`. It reads the files that the command names.
Request request_for(const Invocation& invocation);

}  // namespace mocapd::ctl
