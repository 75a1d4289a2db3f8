#include "control/method.hpp"
#include "control/reports.hpp"
#include "library/clip_report.hpp"

namespace mocapd {
namespace {

/// `suffix` is empty for the clip that the file's own name means, and else `#` and the take.
OrderedJson summary_of(const std::string& name, const LibraryEntry& entry, const TakeSummary& take,
                       const std::string& suffix) {
  return {{"name", name + suffix},
          {"file", entry.used->recipe().file + suffix},
          {"format", take.format},
          {"joints", take.joints},
          {"frames", take.frames},
          {"rate", take.rate},
          {"duration", static_cast<double>(take.frames - 1) / take.rate},
          {"metres_per_unit", take.metres_per_unit},
          {"warnings",
           entry.error.empty() ? take.warnings : std::vector{entry.error + "; the version from before is used"}},
          {"loaded", entry.used->peek() != nullptr}};
}

OrderedJson list_clips(Session& session, const Field&) {
  session.show().library_watcher.wait_for_examination();
  const std::shared_ptr<const Library> library = session.show().editor.library();
  OrderedJson clips = OrderedJson::array();
  OrderedJson skipped = OrderedJson::array();
  OrderedJson pending = OrderedJson::array();
  for (std::size_t index = 0; index < library->entries().size(); ++index) {
    const LibraryEntry& entry = library->entries()[index];
    const std::string& name = library->index().name_of(index);
    const std::shared_ptr<const FileSummary> summary = entry.used->summary();
    if (!summary) {
      pending.push_back(entry.used->recipe().file);
    } else if (summary->takes.empty()) {
      skipped.push_back({{"file", entry.used->recipe().file}, {"error", summary->error}});
    } else {
      clips.push_back(summary_of(name, entry, summary->takes.front(), ""));
      if (summary->takes.size() == 1) continue;
      for (const TakeSummary& take : summary->takes) clips.push_back(summary_of(name, entry, take, "#" + take.take));
    }
  }
  return {{"clips", std::move(clips)}, {"skipped", std::move(skipped)}, {"pending", std::move(pending)}};
}

OrderedJson describe_clip(Session& session, const Field& parameters) {
  const std::shared_ptr<const Library> library = session.show().editor.library();
  const bool ranges = parameters["ranges"] && parameters["ranges"].boolean();
  return under_path("clip", [&, name = parameters["clip"].text()] {
    OrderedJson report = {{"name", library->find(name, session.stop_token()).name}};
    // The library keeps a clip as the stage plays it, so the file's own numbers are read again.
    ClipFile file = library->read(name, {.ranges = ranges, .stop = session.stop_token()});
    const Survey survey = survey_clip(file, library->settings_of(name));
    const auto [index, take] = library->index().require(name);
    report.update(report_on(library->index().recipes()[index].file + (take.empty() ? "" : "#" + take), file, survey));
    if (ranges) report["ranges"] = report_ranges(file, survey);
    return report;
  });
}

OrderedJson add_clip(Session& session, const Field& parameters) {
  std::unique_ptr<ClipUpload> upload = std::move(session.upload);  // Any refusal drops it.
  const std::string name = parameters["name"].text();
  const Field size = parameters["size"];
  if (!upload) {
    upload = std::make_unique<ClipUpload>(session.show().uploads, name,
                                          parameters["replace"] && parameters["replace"].boolean(),
                                          size ? std::optional(size.whole_number(0, kMostExactInteger)) : std::nullopt);
  }
  if (name != upload->name()) parameters["name"].fail_expecting("the name that the first piece had");
  upload->append(parameters["data"].base64());
  if (!parameters["more"] || !parameters["more"].boolean()) return report(upload->finish(session.stop_token()));
  session.upload = std::move(upload);
  return {{"bytes", session.upload->bytes()}};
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
         "Each with name, file, format, joints, frames, rate, duration, metres_per_unit, warnings and loaded.", true},
        {"skipped", "object[]", "Each with file and error.", true},
        {"pending", "string[]", "Files that have yet to be read for the list. They can be played all the same.",
         true}}},
      {"clip.add",
       "Uploads a file to library.uploads, in one piece or in several on one connection.",
       add_clip,
       {{"name", "string", "The file's, with its extension and no folder.", true},
        {"data", "string", "The next piece, of up to 4 MiB, in base64.", true},
        {"more", "boolean", "Another piece follows."},
        {"size", "integer", "With the first piece: the bytes of the whole file."},
        {"replace", "boolean", "With the first piece: it may replace an upload of this name."}},
       {{"bytes", "integer", "How many have come.", true},
        {"name", "string", "After the last piece: the clip's, in the library."},
        {"file", "string", "The same, with its extension."},
        {"replaced", "boolean", "Whether there was such a file."},
        {"clips", "string[]", "The name of each of its takes."},
        {"warnings", "string[]", "About the file."}}},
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
