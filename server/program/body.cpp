#include "program/body.hpp"

#include <algorithm>

#include "motion/channels.hpp"

namespace mocapd {

std::shared_ptr<const Body> with_channels_of(const std::shared_ptr<const Body>& body,
                                             const std::shared_ptr<const Body>& other) {
  if (!body || body->rig != other->rig) return other;
  Body grown = *body;
  for (JointIndex joint = 0; joint < grown.skeleton.size(); ++joint) {
    gain_channels(grown.skeleton[joint], other->skeleton[joint].channels);
  }
  const bool is_same =
      std::ranges::equal(grown.skeleton.joints, body->skeleton.joints, {}, &Joint::channels, &Joint::channels);
  return is_same ? body : std::make_shared<Body>(std::move(grown));
}

}  // namespace mocapd
