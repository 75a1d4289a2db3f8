#include "program/program.hpp"

#include <cassert>

namespace mocapd {

void evaluate(const Program& program, FineTick time, Figure& figure) {
  assert(figure.pose.size() == program.rig->skeleton.size());
  program.base.sample(time, figure);

  // Everything above works on the rig's anatomy.
  const Rig& anatomy = anatomy_of(*program.rig);
  if (anatomy.rehanging) anatomy.rehanging->to_file(figure.pose, figure.scratch);
}

PlaybackStatus status_of(const Program& program, const ProgramTime& now) {
  PlaybackStatus status = program.base.status_at(now.time);
  if (now.is_held) status.state = PlayState::Paused;
  return status;
}

}  // namespace mocapd
