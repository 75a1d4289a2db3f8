#include "rig/capture.hpp"

#include <utility>

namespace mocapd {

Capture make_capture(std::string file_name, Clip clip, std::size_t first_frame, const HumanoidMap& map,
                     const std::optional<Pose>& reference) {
  if (!map.missing().empty() || map.attachments.empty()) {
    auto rig = std::make_shared<const Rig>(find_rig(std::move(file_name), clip, first_frame, map, reference));
    return {std::move(rig), std::move(clip), first_frame};
  }

  Rehanging rehanging(clip.skeleton, map.attachments);
  Clip body_clip = rehanging.to_body(clip);
  Rig body = find_rig(std::move(file_name), body_clip, first_frame, map.renumbered(rehanging.body_indices()),
                      reference ? rehanging.to_body(clip.skeleton, *reference) : reference);
  body.rehanging = std::move(rehanging);
  auto anatomy = std::make_shared<const Capture>(
      Capture{std::make_shared<const Rig>(std::move(body)), std::move(body_clip), first_frame});

  auto rig = std::make_shared<const Rig>(find_rig(clip, first_frame, map, anatomy->rig));
  return {std::move(rig), std::move(clip), first_frame, std::move(anatomy)};
}

std::size_t bytes_of(const Capture& capture) {
  constexpr std::size_t kRigBytesAJoint = 512;
  return capture.clip.bytes() + capture.skeleton().size() * kRigBytesAJoint +
         (capture.anatomy ? bytes_of(*capture.anatomy) : 0);
}

}  // namespace mocapd
