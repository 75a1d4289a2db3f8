#pragma once

#include "program/program.hpp"

namespace mocapd {

/// Puts each layer in turn over `figure`, which is on the anatomy and has a heading if a mask needs one.
/// Real-time safe if `source` has room for the rig.
void sample_layers(const Program& program, FineTick time, const std::optional<TapePosition>& tapes, Figure& figure,
                   Figure& source);

}  // namespace mocapd
