#pragma once

#include <cstdint>

#include "invocation.hpp"

namespace mocapd::ctl {

enum class ExitStatus : std::uint8_t {
  Success,
  Failure,
  BadUsage,
  Partial,  ///< Some of several servers did it, and some did not.
};

/// Makes the command's call on every server, and prints what each says.
ExitStatus control(const Invocation& invocation);

/// Sends each of the command's files to every server, and prints what each says.
ExitStatus upload(const Invocation& invocation);

/// Writes the stage file that the server gives. It throws if that cannot be done.
void save_stage(const Invocation& invocation);

// These print until they have enough, are signalled, or lose their reader.
// They throw if the server is not there at first, and wait for one that goes away later.
void watch(const Invocation& invocation);
void events(const Invocation& invocation);
void top(const Invocation& invocation);

}  // namespace mocapd::ctl
