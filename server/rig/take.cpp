#include "rig/take.hpp"

#include <utility>

#include "rig/mirror.hpp"
#include "rig/retarget/retarget.hpp"

namespace mocapd {

Contacts Take::contacts_at(double seconds) const {
  return contacts.empty() ? 0 : contacts[FramePair(seconds * clip->rate + 0.5, contacts.size()).before];
}

Take make_take(const std::shared_ptr<const Capture>& capture, const Capture& rig, bool mirrored, IdleFingers fingers) {
  const std::shared_ptr<const Capture>& source = anatomy_of(capture);
  const Capture& body = anatomy_of(rig);
  Take take{source->file_name, std::shared_ptr<const Clip>(capture, &source->clip), source->start()};
  if (!fits_exactly(source->skeleton(), body.skeleton())) {
    take.clip = std::make_shared<Clip>(retarget(*source, body, fingers));
  }
  if (mirrored) take.clip = std::make_shared<Clip>(mirror(*take.clip, body));
  if (body.humanoid) {
    take.toe_heights = standing_toe_heights(*take.clip, *body.humanoid, source->first_frame);
    take.contacts = detect_contacts(*take.clip, *body.humanoid, take.toe_heights);
  }
  return take;
}

}  // namespace mocapd
