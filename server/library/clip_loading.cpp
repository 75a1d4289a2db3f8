#include "library/clip_loading.hpp"

#include <algorithm>

#include "formats/unread_formats.hpp"
#include "motion/model.hpp"
#include "support/cancellation.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

std::string path_of(const TakeRecipe& recipe) {
  return recipe.settings.key.empty() ? "" : "clips." + recipe.settings.key;
}

/// Throws InputError for a file that the library only lists.
void check_readable(const LibraryConfig& config, const std::filesystem::path& path) {
  if (std::error_code ignored; std::filesystem::exists(path, ignored) && !may_read(config, path)) {
    throw InputError(Fault::BadFile, path.string() +
                                         ": is a link to a file outside the library; add "
                                         "that folder to library.folders, or set library.follow_links");
  }
  // A file that was named by itself is judged by its content.
  const std::optional<std::string> reason = config.files.empty() ? why_unread(path) : std::nullopt;
  if (reason) throw InputError(Fault::BadFile, *reason);
}

/// The rotations that `posed` has at the T-pose's time, on the joints of `clip`.
Pose pose_from(const Clip& posed, const ClipSettings::TPose& source, const Clip& clip) {
  if (source.time > posed.duration()) {
    throw InputError(Fault::OutOfRange,
                     fmt::format("{} is past the end of the clip, which runs from 0 to {:.6g} s", source.time.count(),
                                 posed.duration().count()),
                     "time");
  }
  Pose found(posed.skeleton.size());
  posed.sample(source.time, found);

  Pose pose = rest_pose(clip.skeleton);
  for (JointIndex joint = 0; joint < pose.size(); ++joint) {
    const std::optional<JointIndex> match = posed.skeleton.find(clip.skeleton[joint].name);
    if (!match) {
      throw InputError(Fault::RigMismatch,
                       fmt::format("{} has no joint {}", in_quotes(source.clip), in_quotes(clip.skeleton[joint].name)));
    }
    pose.rotations[joint] = found.rotations[*match];
  }
  return pose;
}

Pose t_pose_for(const LibraryConfig& config, const TakeRecipe& recipe, const Clip& clip, const std::stop_token& stop) {
  const ClipSettings::TPose& source = *recipe.settings.t_pose;
  if (source.clip.empty()) return pose_from(clip, source, clip);
  if (recipe.t_pose_file.path.empty()) {
    throw InputError(Fault::UnknownClip, "the library has no clip " + in_quotes(source.clip));
  }
  return pose_from(read_listed(config, recipe.t_pose_file, {.animation = recipe.t_pose_take, .stop = stop}).clip,
                   source, clip);
}

TakeSummary summarise(const ClipFile& file, const Survey& survey) {
  const Clip& clip = file.clip;
  return {file.animation, file.format, clip.skeleton.size(), clip.frames(), clip.rate, survey.metres_per_unit};
}

void add_take(const LibraryConfig& config, const FileRecipe& recipe, ClipFile file, const std::stop_token& stop,
              LoadedFile& loaded) {
  const TakeRecipe& own = recipe.of_take(file.animation);
  const Survey survey = survey_clip(file, own.settings);
  TakeSummary& summary = loaded.summary.takes.emplace_back(summarise(file, survey));
  summary.warnings = warnings_about(recipe.listed.path, file, survey);
  if (survey.adds_positions && !own.settings.add_positions) {
    summary.warnings.push_back(recipe.listed.path.string() +
                               ": its position channels stay near 0, so they are added to the offsets");
  }

  std::optional<Pose> t_pose;
  if (own.settings.t_pose) t_pose = under_path("t_pose", [&] { return t_pose_for(config, own, file.clip, stop); });
  const std::string name = loaded.captures.empty() ? recipe.file : recipe.file + "#" + file.animation;
  loaded.bytes += bytes_of(loaded.captures.emplace_back(to_capture(name, std::move(file.clip), survey, t_pose)));
}

void check_takes_exist(const FileRecipe& recipe, const FileSummary& summary) {
  std::vector<std::string> names;
  names.reserve(summary.takes.size());
  for (const TakeSummary& take : summary.takes) names.push_back(take.take);
  for (const auto& [take, own] : recipe.takes) {
    if (std::ranges::find(names, take) != names.end()) continue;
    throw InputError(Fault::UnknownClip, no_such_animation(recipe.file, take, names), path_of(own));
  }
}

}  // namespace

ClipFile read_listed(const LibraryConfig& config, const ListedFile& listed, const ReadOptions& options) {
  check_readable(config, listed.path);
  return read_clip_file(listed.path, options);
}

LoadedFile load_file(const LibraryConfig& config, const FileRecipe& recipe, const std::stop_token& stop) {
  ClipFile first = read_listed(config, recipe.listed, {.animation = recipe.common.settings.animation, .stop = stop});
  const std::shared_ptr<const Model>& model = first.clip.skeleton.skin.model;
  LoadedFile loaded{.summary = {.is_cut_short = first.is_cut_short}, .bytes = model ? bytes_of(*model) : 0};

  std::vector<ClipFile> takes = std::move(first.other_animations);
  takes.insert(takes.begin(), std::move(first));
  for (ClipFile& take : takes) {
    throw_if_cancelled(stop);
    under_path(path_of(recipe.of_take(take.animation)),
               [&] { add_take(config, recipe, std::move(take), stop, loaded); });
  }
  check_takes_exist(recipe, loaded.summary);
  return loaded;
}

std::optional<FileSummary> summarise_header(const LibraryConfig& config, const FileRecipe& recipe) {
  check_readable(config, recipe.listed.path);
  std::optional<ClipFile> start = read_clip_start(recipe.listed.path);
  if (!start) return std::nullopt;
  const Survey survey = under_path(path_of(recipe.common), [&] { return survey_clip(*start, recipe.common.settings); });
  TakeSummary summary = summarise(*start, survey);
  summary.frames = start->claimed_frames;
  return FileSummary{.takes = {std::move(summary)}, .is_from_header = true};
}

}  // namespace mocapd
