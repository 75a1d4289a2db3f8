#include "library/library.hpp"

#include <algorithm>
#include <chrono>
#include <mutex>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "support/error.hpp"
#include "support/log.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

std::string without_extension(const std::string& file) {
  return std::filesystem::path(file).replace_extension().generic_string();
}

std::string portable_name(const std::string& name) {
  std::string portable = name.starts_with("./") ? name.substr(2) : name;
  std::ranges::replace(portable, '\\', '/');
  return portable;
}

/// Logs how far a load has got, once a second, so that a quick one says nothing. Any thread may advance it.
class LoadReport {
 public:
  explicit LoadReport(std::size_t total) : total_(total) {}

  void advance() {
    const std::scoped_lock lock(mutex_);
    ++done_;
    if (Clock::now() - last_report_ < std::chrono::seconds(1)) return;
    last_report_ = Clock::now();
    log::info("loading the library: {} of {} files", done_, total_);
  }

 private:
  using Clock = std::chrono::steady_clock;
  std::mutex mutex_;
  std::size_t total_;
  std::size_t done_ = 0;
  Clock::time_point last_report_ = Clock::now();
};

}  // namespace

Library::Library(LibraryConfig config) : config_(std::move(config)) {
  const Listing listing = list_clip_files(config_);
  for (const std::string& warning : listing.warnings) log::warning("{}", warning);
  index(listing);
  apply_settings(false);
  std::vector<std::size_t> all(clips_.size());
  std::iota(all.begin(), all.end(), 0);
  load_all(all, true);
  name_animations();
}

Library::Library(const LibraryConfig& config, const Library& earlier) : config_(config) {
  index(list_clip_files(config));
  apply_settings(false);
  update(earlier, {});
}

Library::Library(const Library& earlier, const Listing& listing, const std::string& reread) : config_(earlier.config_) {
  index(listing);
  apply_settings(true);
  update(earlier, reread);
}

void Library::update(const Library& earlier, const std::string& reread) {
  std::vector<std::size_t> stale;
  for (std::size_t index = 0; index < clips_.size(); ++index) {
    LibraryClip& clip = clips_[index];
    const LibraryClip* old = earlier.by_file(clip.file);
    if (old == nullptr || old->listed != clip.listed || old->settings != clip.settings || clip.file == reread ||
        old->t_pose_file != clip.t_pose_file) {
      stale.push_back(index);
    } else {
      clip.name = std::exchange(clip, *old).name;
    }
  }
  load_all(stale, false);
  for (const std::size_t index : stale) keep_if_better(clips_[index], earlier.by_file(clips_[index].file));
  name_animations();
  for (const LibraryClip& old : earlier.clips_) {
    if (old.capture && by_file(old.file) == nullptr) changes_.push_back({ClipChange::Kind::Removed, old.name});
  }
}

void Library::index(const Listing& listing) {
  std::map<std::string, int> uses;
  for (const auto& [file, listed] : listing.files) ++uses[without_extension(file)];
  for (const auto& [file, listed] : listing.files) {
    const std::string bare = without_extension(file);
    const std::string name = uses[bare] == 1 && !listing.files.contains(bare) ? bare : file;
    by_name_[name] = by_name_[file] = clips_.size();
    clips_.push_back({name, file, listed});
  }
}

void Library::apply_settings(bool may_be_absent) {
  std::map<std::size_t, std::string> named_as;
  for (const auto& [name, settings] : config_.clips) {
    try {
      const auto [known, is_new] = named_as.emplace(index_of(name), name);
      if (!is_new) throw InputError(Fault::InvalidValue, "is the same clip as " + in_quotes(known->second));
      clips_[known->first].settings = settings;
      clips_[known->first].settings.key = name;
    } catch (const InputError& error) {
      if (!may_be_absent) throw InputError(error.fault(), error.reason(), "clips." + name);
    }
  }
  for (const auto& [index, name] : named_as) clips_[index].t_pose_file = t_pose_file_of(clips_[index]);
}

ListedFile Library::t_pose_file_of(const LibraryClip& clip) const {
  const std::optional<ClipSettings::TPose>& t_pose = clip.settings.t_pose;
  return t_pose && has(t_pose->clip) ? entry(t_pose->clip).listed : ListedFile();
}

void Library::load_all(const std::vector<std::size_t>& indices, bool throws_for_settings) {
  LoadReport progress(indices.size());
  parallel_for(indices.size(), [&](std::size_t n) {
    LibraryClip& clip = clips_[indices[n]];
    try {
      under_path(clip.settings.key.empty() ? "" : "clips." + clip.settings.key, [&] { load(clip); });
    } catch (const InputError& error) {
      if (throws_for_settings) throw;
      clip.error = fmt::format("{}: library.{}", clip.listed.path.string(), error.what());
    }
    progress.advance();
  });
  for (const std::size_t index : indices) {
    if (!clips_[index].capture) log::warning("skipped {}", clips_[index].error);
    for (const std::string& warning : clips_[index].warnings) log::warning("{}", warning);
  }
}

ClipFile Library::read(const LibraryClip& clip, bool with_ranges) const {
  std::error_code ignored;
  if (std::filesystem::exists(clip.listed.path, ignored) && !may_read(config_, clip.listed.path)) {
    throw InputError(Fault::BadFile, clip.listed.path.string() +
                                         ": is a link to a file outside the library; add "
                                         "that folder to library.folders, or set library.follow_links");
  }
  return read_clip_file(clip.listed.path, {with_ranges, clip.settings.animation});
}

void Library::load(LibraryClip& clip) const {
  ClipFile file;
  try {
    file = read(clip);
  } catch (const InputError& error) {
    clip.error = error.what();
    return;
  }
  const std::string first_name = file.animation;
  std::vector<ClipFile> others = std::move(file.other_animations);
  std::vector<LibraryClip> animations(others.empty() ? 0 : others.size() + 1, clip);
  for (std::size_t n = 0; n < animations.size(); ++n) {
    animations[n].settings.animation = n == 0 ? first_name : others[n - 1].animation;
    animations[n].file += "#" + animations[n].settings.animation;
    if (n > 0) prepare(animations[n], std::move(others[n - 1]));
  }
  prepare(clip, std::move(file));
  if (!animations.empty()) {
    animations[0].capture = clip.capture;
    animations[0].format = clip.format;
    animations[0].survey = clip.survey;
  }
  clip.animations = std::move(animations);
}

void Library::name_animations() {
  for (std::size_t index = 0; index < clips_.size(); ++index) {
    std::vector<LibraryClip>& animations = clips_[index].animations;
    for (std::size_t n = 0; n < animations.size(); ++n) {
      animations[n].name = clips_[index].name + "#" + animations[n].settings.animation;
      animations_by_name_[animations[n].name] = animations_by_name_[animations[n].file] = {index, n};
    }
  }
}

bool Library::has(const std::string& name) const {
  return animations_by_name_.contains(name) || by_name_.contains(name) || by_name_.contains(portable_name(name));
}

const LibraryClip& Library::entry(const std::string& name) const {
  const auto found = animations_by_name_.find(name);
  return found == animations_by_name_.end() ? clips_[index_of(name)]
                                            : clips_[found->second.first].animations[found->second.second];
}

void Library::prepare(LibraryClip& clip, ClipFile file) const {
  const ClipSettings& settings = clip.settings;
  clip.survey = survey_clip(file, settings);
  clip.format = file.format;
  clip.warnings = warnings_about(clip.listed.path, file, clip.survey);
  clip.is_cut_short = file.is_cut_short;
  if (clip.survey.adds_positions && !settings.add_positions) {
    clip.warnings.push_back(clip.listed.path.string() +
                            ": its position channels stay near 0, so they are added to the offsets");
  }
  std::optional<Pose> t_pose;
  if (settings.t_pose) t_pose = under_path("t_pose", [&] { return t_pose_for(file.clip, *settings.t_pose); });
  clip.capture = std::make_shared<Capture>(to_capture(clip.file, std::move(file.clip), clip.survey, t_pose));
}

void Library::keep_if_better(LibraryClip& clip, const LibraryClip* earlier) {
  const bool had_version = earlier != nullptr && earlier->capture;
  if (had_version && clip.capture && clip.is_cut_short && !earlier->is_cut_short) {
    clip.error = clip.listed.path.string() + ": has fewer frames than it says, so it may be half copied";
  }
  if (clip.error.empty()) {
    return changes_.push_back({had_version ? ClipChange::Kind::Changed : ClipChange::Kind::Added, clip.name});
  }
  changes_.push_back({ClipChange::Kind::Failed, clip.name, clip.error});
  if (!had_version) return;
  log::warning("the old version of {} stays: {}", in_quotes(clip.name), clip.error);
  clip.capture = earlier->capture;
  clip.format = earlier->format;
  clip.animations = earlier->animations;
  clip.survey = earlier->survey;
  clip.warnings = {clip.error + "; the version from before is used"};
  clip.is_cut_short = earlier->is_cut_short;
}

std::string Library::file_of(const std::string& name, const Listing& listing) const {
  for (const auto& [file, listed] : listing.files) {
    if (!by_name_.contains(name) && (file == name || without_extension(file) == name)) return file;
  }
  return clips_[animations_by_name_.contains(name) ? animations_by_name_.at(name).first : index_of(name)].file;
}

const LibraryClip* Library::by_file(const std::string& file) const {
  const bool is_known = by_name_.contains(file) || animations_by_name_.contains(file);
  return is_known && entry(file).file == file ? &entry(file) : nullptr;
}

Pose Library::t_pose_for(const Clip& clip, const ClipSettings::TPose& source) const {
  // It is read again, since another thread may still be loading it.
  const ClipFile other = source.clip.empty() ? ClipFile() : read(entry(source.clip));
  const Clip& posed = source.clip.empty() ? clip : other.clip;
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

std::size_t Library::index_of(const std::string& name) const {
  if (const auto found = by_name_.find(name); found != by_name_.end()) return found->second;
  const std::string portable = portable_name(name);
  if (const auto found = by_name_.find(portable); found != by_name_.end()) return found->second;

  std::vector<std::string> names;
  std::vector<std::string> namesakes;
  for (const LibraryClip& clip : clips_) {
    names.push_back(clip.name);
    for (const LibraryClip& animation : clip.animations) names.push_back(animation.name);
    if (without_extension(clip.file) == portable) namesakes.push_back(clip.file);
  }
  if (!namesakes.empty()) {
    throw InputError(Fault::UnknownClip,
                     fmt::format("{} could be any of {}; give the extension", in_quotes(name), list_of(namesakes)));
  }
  throw InputError(Fault::UnknownClip,
                   fmt::format("the library has no clip {}; {}", in_quotes(name), suggestion(name, names)));
}

const LibraryClip& Library::find(const std::string& name) const {
  const LibraryClip& clip = entry(name);
  if (!clip.capture) {
    throw InputError(Fault::BadFile, fmt::format("the clip {} did not load: {}", in_quotes(name), clip.error));
  }
  return clip;
}

}  // namespace mocapd
