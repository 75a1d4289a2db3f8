#pragma once

#include <chrono>
#include <string>

#include "invocation.hpp"
#include "text_reader.hpp"

namespace mocapd::ctl {

/// A call to the control port.
struct Request {
  std::string method;
  Json params;
  bool is_timed = false;                    ///< The method takes `at_tick`.
  std::chrono::milliseconds repeat_for{0};  ///< How long to keep making a call whose effect lapses.
};

/// The call that carries out `invocation.call`, but for an `at_tick` that depends on the server's present tick.
/// It reads the files that the command names. Throws `UsageError` before it reads any.
Request request_for(const Invocation& invocation, const TextReader& read_text);

}  // namespace mocapd::ctl
