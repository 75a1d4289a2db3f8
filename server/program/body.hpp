#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "rig/rig.hpp"

namespace mocapd {

using CharacterId = std::uint32_t;

/// The body that a character shows its subscribers.
struct Body {
  std::string rig_name;
  std::shared_ptr<const Rig> rig;
  Skeleton skeleton;  ///< The rig's, with the character's own joint names and any channels that it has gained.
};

/// `body` with every channel of `other` too, which is `body` itself if it has them all. If it is null or has another
/// rig, this gives `other`.
std::shared_ptr<const Body> with_channels_of(const std::shared_ptr<const Body>& body,
                                             const std::shared_ptr<const Body>& other);

}  // namespace mocapd
