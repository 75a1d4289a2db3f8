#include "formats/gltf/gltf.hpp"
#include "formats/gtf/gtf_clip.hpp"
#include "formats/repair/survey.hpp"
#include "targets.hpp"

namespace mocapd {
namespace {

/// No texture or buffer can be found beside it.
const std::filesystem::path kNowhere = "/nonexistent/model";

constexpr std::size_t kMostJointFrames = 20'000;  // More is only slower.

/// Prepares it for the stage, and bends its model as a writer would.
void stage_and_write(ClipFile file) {
  if (file.clip.frames() * file.clip.skeleton.size() > kMostJointFrames) return;
  const Survey survey = survey_clip(file, {.travel = Travel::FromFeet});
  const Capture capture = to_capture("input", std::move(file.clip), survey);
  std::vector<std::string> warnings;
  if (!capture.skeleton().skin.model) return;
  const Performance first_frame = perform(capture.clip, 0_s, 0_s, capture.clip.rate);
  gtf_from(first_frame, warnings);
  if (file.format == "gltf")
    write_glb(
        first_frame, GlbContent::Everything, [](std::string_view) {}, warnings);
}

}  // namespace

void fuzz_gtf(const Source& source) {
  Gtf gtf = read_gtf(source.name, source.text);
  std::string written;
  write_gtf(gtf, [&](std::string_view bytes) { written += bytes; });
  insist(written == source.text, "rewriting it gives the same bytes");
  stage_and_write(clip_from_gtf(std::move(gtf), kNowhere));
}

void fuzz_gltf(const Source& source) { stage_and_write(read_gltf(kNowhere, source.text, kMostJointFrames)); }

}  // namespace mocapd
