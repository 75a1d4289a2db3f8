#include "control/method.hpp"
#include "library/clip_report.hpp"

namespace mocapd {
namespace {

OrderedJson summary_of(const LibraryClip& entry) {
  const Clip& clip = entry.capture->clip;
  return {{"name", entry.name},
          {"file", entry.file},
          {"format", entry.format},
          {"joints", clip.skeleton.size()},
          {"frames", clip.frames()},
          {"rate", clip.rate},
          {"duration", clip.duration().count()},
          {"metres_per_unit", entry.survey.metres_per_unit},
          {"warnings", entry.warnings}};
}

OrderedJson list_clips(Session& session, const Field&) {
  OrderedJson clips = OrderedJson::array();
  OrderedJson skipped = OrderedJson::array();
  for (const auto library = session.show().editor.library(); const LibraryClip& entry : library->clips()) {
    if (!entry.capture) {
      skipped.push_back({{"file", entry.file}, {"error", entry.error}});
      continue;
    }
    clips.push_back(summary_of(entry));
    for (const LibraryClip& animation : entry.animations) clips.push_back(summary_of(animation));
  }
  return {{"clips", std::move(clips)}, {"skipped", std::move(skipped)}};
}

OrderedJson describe_clip(Session& session, const Field& parameters) {
  const std::shared_ptr<const Library> library = session.show().editor.library();
  const bool ranges = parameters["ranges"] && parameters["ranges"].boolean();
  return under_path("clip", [&, name = parameters["clip"].text()] {
    // The library keeps a clip as the stage plays it, so the file's own numbers are read again.
    const LibraryClip& clip = library->find(name);
    ClipFile file = library->read(clip, ranges);
    const Survey survey = survey_clip(file, clip.settings);
    OrderedJson report = {{"name", clip.name}};
    report.update(report_on(clip.file, file, survey));
    if (ranges) report["ranges"] = report_ranges(file);
    return report;
  });
}

OrderedJson reload_clips(Session& session, const Field& parameters) {
  OrderedJson result;
  for (const std::string_view kind : kClipChangeNames) result[kind] = OrderedJson::array();
  const Field clip = parameters["clip"];
  for (const ClipChange& change :
       session.show().library_watcher.reload(clip ? std::optional(clip.text()) : std::nullopt)) {
    result[kClipChangeNames.at(static_cast<std::size_t>(change.kind))].push_back(
        change.error.empty() ? OrderedJson(change.clip) : OrderedJson{{"clip", change.clip}, {"error", change.error}});
  }
  return result;
}

}  // namespace

std::vector<Method> clip_methods() {
  return {
      {"clip.list",
       "Lists the library.",
       list_clips,
       {},
       {{"clips", "object[]",
         "Each with name, file, format, joints, frames, rate, duration, metres_per_unit and warnings.", true},
        {"skipped", "object[]", "Each with file and error.", true}}},
      {"clip.info",
       "Describes a clip's file, as `mocapd info --json` does.",
       describe_clip,
       {{"clip", "string", "Its name.", true}, {"ranges", "boolean", "Add the joints' ranges of motion."}},
       {{"name", "string", "In the library.", true},
        {"frames", "integer", "How many it has.", true},
        {"rate", "number", "Frames a second.", true},
        {"joints", "object[]", "Parents first.", true},
        {"warnings", "string[]", "About the file.", true}}},
      {"clip.reload",
       "Looks for new, changed and deleted files at once.",
       reload_clips,
       {{"clip", "string", "One to read again even if it seems unchanged."}},
       {{"added", "string[]", "Names.", true},
        {"changed", "string[]", "Names.", true},
        {"removed", "string[]", "Names.", true},
        {"failed", "object[]", "Each with clip and error.", true}}},
  };
}

}  // namespace mocapd
