#include "rig/take.hpp"

#include <utility>

#include "rig/mirror.hpp"
#include "rig/retarget/retarget.hpp"

namespace mocapd {

Contacts Take::contacts_at(Seconds time) const {
  return contacts.empty() ? 0 : contacts[FramePair(clip->frame_at(time) + 0.5, contacts.size()).before];
}

double Take::heading_at(Seconds time) const {
  const FramePair pair(clip->frame_at(time), headings.size());
  return std::lerp(headings[pair.before], headings[pair.after], pair.t);
}

Take make_take(const std::shared_ptr<const Capture>& capture, const Rig& rig, bool mirrored, IdleFingers fingers) {
  const Capture& source = anatomy_of(*capture);
  const Rig& body = anatomy_of(rig);
  Take take{source.rig->file_name, std::shared_ptr<const Clip>(capture, &source.clip), source.start()};
  if (!fits_exactly(source.skeleton(), body.skeleton)) {
    take.clip = std::make_shared<Clip>(retarget(source, body, fingers));
  }
  if (mirrored) take.clip = std::make_shared<Clip>(mirror(*take.clip, body));
  if (body.humanoid) {
    take.toe_heights = standing_toe_heights(*take.clip, *body.humanoid, source.first_frame);
    take.contacts = detect_contacts(*take.clip, *body.humanoid, take.toe_heights);
  }
  return take;
}

Take standing_take(const Rig& rig) {
  const Rig& body = anatomy_of(rig);
  const auto clip = std::make_shared<Clip>(Clip{body.skeleton, 1, Tracks(body.skeleton, 1), body.scales});
  clip->tracks.write(0, body.first_pose);
  Take take{body.file_name, clip, 0_s, body.toe_heights};
  if (body.humanoid) take.contacts = detect_contacts(*clip, *body.humanoid, take.toe_heights);
  return take;
}

}  // namespace mocapd
