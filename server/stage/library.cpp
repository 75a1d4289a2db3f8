#include "stage/library.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>
#include <utility>

#include <fmt/core.h>

#include "support/error.hpp"
#include "support/log.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

namespace fs = std::filesystem;

constexpr int kDeepestFolder = 32;

/// Hidden files are left out: editors, and macOS on other disks, leave them beside the real ones.
std::vector<fs::path> clip_files_under(const fs::path& folder) {
  std::error_code failure;
  std::vector<fs::path> found;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, failure), end;
       !failure && entry != end; entry.increment(failure)) {
    const bool hidden = entry->path().filename().string().starts_with('.');
    if (hidden || entry.depth() == kDeepestFolder) entry.disable_recursion_pending();
    std::error_code ignored;
    if (!hidden && is_clip_path(entry->path()) && !entry->is_directory(ignored)) found.push_back(entry->path());
    if (found.size() > Library::kMostClips) break;
  }
  if (failure) {
    throw InputError(Fault::BadFile,
                     fmt::format("the folder {} cannot be read: {}", folder.string(), failure.message()));
  }
  return found;
}

std::string without_extension(const std::string& file) { return fs::path(file).replace_extension().generic_string(); }

/// Logs how far a load has got, once a second, so that a quick one says nothing. Any thread may advance it.
class Progress {
 public:
  explicit Progress(std::size_t total) : total_(total) {}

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

Library::Library(const LibraryConfig& config) {
  scan(config);
  load_all(config);
  for (const LibraryClip& clip : clips_) {
    if (!clip.capture) log::warning("skipped {}", clip.error);
    for (const std::string& warning : clip.warnings) log::warning("{}", warning);
  }
}

void Library::scan(const LibraryConfig& config) {
  std::map<std::string, fs::path> paths;
  const auto add = [&](const fs::path& path, const fs::path& name) {
    const auto [known, added] = paths.emplace(to_utf8(name.generic_string()), path);
    std::error_code ignored;
    if (!added && !fs::equivalent(known->second, path, ignored)) {
      log::warning("skipped {}: {} has the same name", path.string(), known->second.string());
    }
  };
  for (std::size_t index = 0; index < config.folders.size(); ++index) {
    const fs::path& folder = config.folders[index];
    for (const fs::path& path : under_path(index_path("folders", index), [&] { return clip_files_under(folder); })) {
      add(path, path.lexically_relative(folder));
    }
    if (paths.size() > kMostClips) {
      throw InputError(Fault::Limit, fmt::format("there are more clips than the limit of {}", kMostClips), "folders");
    }
  }
  for (const auto& [name, path] : config.files) add(path, name);

  std::map<std::string, int> uses;
  for (const auto& [file, path] : paths) ++uses[without_extension(file)];
  for (const auto& [file, path] : paths) {
    const std::string bare = without_extension(file);
    const std::string name = uses[bare] == 1 && !paths.contains(bare) ? bare : file;
    by_name_[name] = by_name_[file] = clips_.size();
    clips_.push_back({name, file, path});
  }
}

void Library::load_all(const LibraryConfig& config) {
  std::vector<const std::pair<const std::string, ClipSettings>*> settings(clips_.size());
  for (const auto& entry : config.clips) {
    under_path("clips." + entry.first, [&] {
      const auto*& slot = settings[index_of(entry.first)];
      if (slot) throw InputError(Fault::InvalidValue, "is the same clip as " + in_quotes(slot->first));
      slot = &entry;
    });
  }
  Progress progress(clips_.size());
  parallel_for(clips_.size(), [&](std::size_t index) {
    const auto* entry = settings[index];
    under_path(entry ? "clips." + entry->first : "",
               [&] { load(clips_[index], entry ? entry->second : ClipSettings()); });
    progress.advance();
  });
}

void Library::load(LibraryClip& clip, const ClipSettings& settings) const {
  ClipFile file;
  try {
    file = read_clip_file(clip.path);
  } catch (const InputError& error) {
    clip.error = error.what();
    return;
  }
  clip.survey = survey_clip(file, settings);
  clip.format = file.format;
  clip.warnings = std::move(file.warnings);
  if (clip.survey.adds_positions && !settings.add_positions) {
    clip.warnings.push_back(clip.path.string() +
                            ": its position channels stay near 0, so they are added to the offsets");
  }
  std::optional<Pose> t_pose;
  if (settings.t_pose) t_pose = under_path("t_pose", [&] { return t_pose_for(file.clip, *settings.t_pose); });
  clip.capture = std::make_shared<Capture>(to_capture(clip.file, std::move(file.clip), clip.survey, t_pose));
}

Pose Library::t_pose_for(const Clip& clip, const ClipSettings::TPose& source) const {
  // It is read again, since another thread may still be loading it.
  const ClipFile other = source.clip.empty() ? ClipFile() : read_clip_file(clips_[index_of(source.clip)].path);
  const Clip& posed = source.clip.empty() ? clip : other.clip;
  if (source.time > posed.duration()) {
    throw InputError(
        Fault::OutOfRange,
        fmt::format("{} is past the end of the clip, which runs from 0 to {:.6g} s", source.time, posed.duration()),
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
  std::string portable = name.starts_with("./") ? name.substr(2) : name;
  std::ranges::replace(portable, '\\', '/');
  if (const auto found = by_name_.find(portable); found != by_name_.end()) return found->second;

  std::vector<std::string> names;
  std::vector<std::string> namesakes;
  for (const LibraryClip& clip : clips_) {
    names.push_back(clip.name);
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
  const LibraryClip& clip = clips_[index_of(name)];
  if (!clip.capture) {
    throw InputError(Fault::BadFile, fmt::format("the clip {} did not load: {}", in_quotes(name), clip.error));
  }
  return clip;
}

std::shared_ptr<const Take> Library::take(const LibraryClip& clip, const std::shared_ptr<const Capture>& rig,
                                          bool mirrored) {
  const std::tuple key(clip.capture.get(), rig.get(), mirrored);
  if (const auto known = takes_.find(key); known != takes_.end()) {
    if (std::shared_ptr<const Take> take = known->second.lock()) return take;
  }
  auto take = std::make_shared<const Take>(make_take(clip.capture, *rig, mirrored));
  std::erase_if(takes_, [](const auto& entry) { return entry.second.expired(); });
  takes_[key] = take;
  return take;
}

}  // namespace mocapd
