#include "motion/take.hpp"

#include <utility>

#include "motion/mirror.hpp"
#include "motion/retarget.hpp"

namespace mocapd {

Contacts Take::contacts_at(double seconds) const {
  return contacts.empty() ? 0 : contacts[FramePair(seconds * clip->rate + 0.5, contacts.size()).before];
}

Take make_take(const std::shared_ptr<const Capture>& capture, const Capture& rig, bool mirrored) {
  Take take{capture->file_name, std::shared_ptr<const Clip>(capture, &capture->clip), capture->start()};
  if (!fits_exactly(capture->skeleton(), rig.skeleton())) take.clip = std::make_shared<Clip>(retarget(*capture, rig));
  if (mirrored) take.clip = std::make_shared<Clip>(mirror(*take.clip, rig));
  if (rig.humanoid) {
    take.toe_heights = standing_toe_heights(*take.clip, *rig.humanoid, capture->first_frame);
    take.contacts = detect_contacts(*take.clip, *rig.humanoid, take.toe_heights);
  }
  return take;
}

}  // namespace mocapd
