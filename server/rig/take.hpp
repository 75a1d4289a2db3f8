#pragma once

#include <memory>
#include <string>
#include <vector>

#include "rig/capture.hpp"
#include "rig/contacts.hpp"
#include "rig/retarget/hand_pose.hpp"

namespace mocapd {

/// A capture as one rig plays it. Immutable, and shared by every cut that is made from it.
struct Take {
  std::string file_name;
  std::shared_ptr<const Clip> clip;  ///< With the joints of the rig's anatomy, and the channels that it needs.
  Seconds start{};                   ///< When the take begins.
  std::array<float, 2> toe_heights{};
  std::vector<Contacts> contacts;  ///< For each frame. Empty unless the rig is a humanoid.
  /// For each frame, the radians from +Z at which the figure heads. Only a take that a gait has made knows them.
  std::vector<double> headings;

  Contacts contacts_at(Seconds time) const;
  /// It must have headings. Real-time safe.
  double heading_at(Seconds time) const;
};

/// Retargets and mirrors as needed; a capture that needs neither is shared and not copied.
/// Throws InputError if it cannot play on the rig, or if the rig has no sides to mirror.
Take make_take(const std::shared_ptr<const Capture>& capture, const Rig& rig, bool mirrored,
               IdleFingers fingers = IdleFingers::Relaxed);

/// One frame, of the rig in its first pose.
Take standing_take(const Rig& rig);

}  // namespace mocapd
