#include <utility>

#include "formats/bva/bva_writer.hpp"
#include "formats/bvh/bvh_writer.hpp"
#include "formats/csv/csv_writer.hpp"
#include "formats/obj/obj_writer.hpp"
#include "formats/repair/survey.hpp"
#include "formats/writers.hpp"
#include "support/error.hpp"
#include "targets.hpp"

namespace mocapd {
namespace {

bool is_finite(const Pose& pose) {
  float sum = 0;
  for (JointIndex joint = 0; joint < pose.size(); ++joint) {
    sum += glm::dot(pose.positions[joint], Vec3(1)) + glm::length(pose.rotations[joint]);
  }
  return std::isfinite(sum);
}

void check_reads_back(const Performance& performance, void (*write)(const Performance&, const Sink&)) {
  std::string text;
  write(performance, [&](std::string_view bytes) { text += bytes; });
  try {
    const ClipFile back = read_clip({"output", text});
    insist(back.clip.frames() == performance.frames, "a written file has every frame");
    for (const Joint& joint : performance.skeleton.joints) {
      insist(back.clip.skeleton.find(joint.name).has_value(), "a written file has the joint " + joint.name);
    }
  } catch (const InputError& error) {
    // Lengths that are each within the limit can add up to one that is not.
    insist(error.reason().find("a number up to") != std::string::npos, "a written file reads: " + error.reason());
  }
}

}  // namespace

void fuzz_clip(const Source& source) {
  ClipFile file = read_clip(source, {.ranges = true});
  const Survey survey = survey_clip(file, {});

  const Performance performance = perform(file.clip, 0_s, file.clip.duration(), file.clip.rate);
  insist(performance.frames == file.clip.frames(), "a whole clip is performed with every frame");
  check_reads_back(performance, write_bvh);
  check_reads_back(performance, write_bva);
  const Sink nowhere = [](std::string_view) {};
  write_csv(performance, CsvColumns::Positions, nowhere);
  write_obj(performance, nowhere);

  const Capture capture = to_capture(source.name, std::move(file.clip), survey);
  for (const std::size_t frame : capture.clip.spread_frames(4)) {
    insist(is_finite(capture.clip.pose_at_frame(frame)), "poses are finite");
  }
  insist(!capture.rig->humanoid || is_finite(capture.rig->humanoid->t_pose), "the T-pose is finite");
}

}  // namespace mocapd
