#include "program/body.hpp"

#include "motion/channel_gains.hpp"

namespace mocapd {

std::shared_ptr<const Body> with_channels_of(const std::shared_ptr<const Body>& body,
                                             const std::shared_ptr<const Body>& other) {
  if (!body || body->rig != other->rig) return other;
  ChannelGains gains(body->skeleton);
  for (JointIndex joint = 0; joint < body->skeleton.size(); ++joint) gains.gain(joint, other->skeleton[joint].channels);
  return gains.any() ? std::make_shared<Body>(Body{body->rig_name, body->rig, gains.skeleton()}) : body;
}

}  // namespace mocapd
