#include "program/program.hpp"

#include <cassert>

namespace mocapd {

void evaluate(const Program& program, Tick tick, Figure& figure) {
  assert(figure.pose.size() == program.rig->skeleton.size());
  program.base.sample(tick, figure);

  // Everything above works on the rig's anatomy.
  const Rig& anatomy = anatomy_of(*program.rig);
  if (anatomy.rehanging) anatomy.rehanging->to_file(figure.pose, figure.scratch);
}

}  // namespace mocapd
