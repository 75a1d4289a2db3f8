#include "show/clip_upload.hpp"

#include "formats/file_format.hpp"
#include "formats/unread_formats.hpp"
#include "show/recorder.hpp"
#include "support/confined_path.hpp"
#include "support/log.hpp"
#include "support/secret.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kWaitingPrefix = ".mocapd-upload-";

/// Removes what a server that was killed left behind. Another server may be using a newer folder.
void remove_stale_uploads(const fs::path& uploads) {
  constexpr std::chrono::hours kStale(24);
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(uploads, ignored)) {
    if (entry.path().filename().string().starts_with(kWaitingPrefix) &&
        fs::file_time_type::clock::now() - entry.last_write_time(ignored) > kStale) {
      fs::remove_all(entry.path(), ignored);
    }
  }
}

void check_format(const std::string& name) {
  if (const std::optional<std::string> reason = why_unread(name)) throw InputError(Fault::BadFile, *reason);
  if (is_clip_path(name)) return;
  throw InputError(Fault::InvalidValue, fmt::format("expected a name that ends with one of {}, but found {}",
                                                    list_of(extensions_of(&FileFormat::is_readable)), in_quotes(name)));
}

}  // namespace

ClipUpload::WaitingFolder::WaitingFolder(std::atomic<int>& running, const fs::path& uploads)
    : running_(running), path_(uploads / fmt::format("{}{:016x}", kWaitingPrefix, random_id())) {
  make_folder(path_);
  if (++running <= UploadServices::kMostAtOnce) return;
  --running;
  fs::remove(path_);
  throw UploadsBusy(Fault::Limit,
                    fmt::format("there are {} uploads at once, which is the limit", UploadServices::kMostAtOnce));
}

ClipUpload::WaitingFolder::~WaitingFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  --running_;
}

ClipUpload::ClipUpload(UploadServices& services, const std::string& name, bool may_replace,
                       std::optional<std::uint64_t> size)
    : services_(services), name_(name), may_replace_(may_replace), size_(size) {
  const std::shared_ptr<const Library> library = services.editor.library();
  const LibraryConfig& config = library->config();
  if (!config.uploads) throw InputError(Fault::NotConfigured, "the stage file has no library.uploads");
  most_bytes_ = config.most_upload_bytes();
  under_path("name", [&] {
    path_ = file_named(*config.uploads, name);
    check_format(name);
  });
  check_size(size.value_or(0));

  make_folder(*config.uploads);
  remove_stale_uploads(*config.uploads);
  file_ = (uploads_in_library(config) / name).generic_string();
  check_conflicts();
  folder_.emplace(services.running, *config.uploads);
  waiting_.emplace(folder_->path() / name);
}

void ClipUpload::check_size(std::uint64_t bytes) const {
  if (bytes <= most_bytes_) return;
  throw InputError(Fault::Limit, fmt::format("{} is over the limit of {} bytes, which library.upload_limit_mb sets",
                                             in_quotes(name_), most_bytes_));
}

bool ClipUpload::check_conflicts() const {
  const std::shared_ptr<const Library> library = services_.editor.library();
  // The library may not have taken in a file that has only just been copied.
  const LibraryIndex index(library->config(), list_clip_files(library->config()), LibraryIndex::AbsentClips::Ignored);
  const std::string bare = fs::path(file_).replace_extension().generic_string();
  for (const std::string& name : {file_, bare}) {
    const std::optional<LibraryIndex::Place> place = index.find(name);
    if (!place) continue;
    const FileRecipe& other = index.recipes()[place->file];
    if (std::error_code ignored; !is_clip_path(other.file) || fs::equivalent(other.listed.path, path_, ignored))
      continue;
    throw InputError(Fault::Conflict,
                     fmt::format("the name {} belongs to {}, which no upload replaces; give this one another name",
                                 in_quotes(name), other.listed.path.string()),
                     "name");
  }
  const bool exists = fs::exists(fs::symlink_status(path_));
  if (exists && !may_replace_) {
    throw InputError(Fault::Conflict, in_quotes(file_) + " is there already, and is replaced only on request", "name");
  }
  return exists;
}

void ClipUpload::append(std::string_view bytes) {
  check_size(bytes_ + bytes.size());
  std::error_code unknown;
  const fs::space_info space = fs::space(folder_->path(), unknown);
  if (!unknown && space.available < Recorder::reserve_of(space) + bytes.size()) {
    throw StorageError(fmt::format("{}: cannot be written: {}", path_.string(), Recorder::kNoRoom));
  }
  waiting_->write(bytes);
  bytes_ += bytes.size();
}

FileSummary ClipUpload::read(const std::stop_token& stop) const {
  const std::shared_ptr<const Library> library = services_.editor.library();
  const LibraryEntry* replaced = library->entry_of_file(file_);
  FileRecipe recipe = replaced != nullptr ? replaced->latest->recipe() : FileRecipe{file_};
  recipe.listed = {folder_->path() / name_};
  try {
    return load_file(library->config(), recipe, stop).summary;
  } catch (const InputError& error) {
    // The hidden folder means nothing to the sender.
    std::string reason = error.path().empty() ? error.what() : fmt::format("{}: library.{}", name_, error.what());
    if (const std::string hidden = (folder_->path() / "").string(); reason.starts_with(hidden))
      reason.erase(0, hidden.size());
    throw InputError(Fault::BadFile, reason);
  } catch (const std::bad_alloc&) {
    throw InputError(Fault::BadFile, name_ + ": there is not enough memory to read it");
  }
}

UploadResult ClipUpload::finish(const std::stop_token& stop) {
  if (size_ && *size_ != bytes_) {
    throw InputError(Fault::InvalidValue, fmt::format("{} bytes were announced, and {} came", *size_, bytes_), "size");
  }
  waiting_->commit();
  if (read(stop).is_cut_short) {
    throw InputError(Fault::BadFile, name_ + ": has fewer frames than it says, so it may be half copied");
  }

  const std::scoped_lock lock(services_.placing);
  UploadResult result{.file = file_, .bytes = bytes_, .replaced = check_conflicts()};
  if (::rename((folder_->path() / name_).c_str(), path_.c_str()) != 0) fail_writing(path_);
  sync_folder_of(path_);
  log::info("{} was uploaded, with {} bytes", in_quotes(file_), bytes_);
  services_.watcher.reload_file(file_);

  const std::shared_ptr<const Library> library = services_.editor.library();
  result.name = library->find(file_, stop).name;
  const std::shared_ptr<const FileSummary> summary = library->entry_of_file(file_)->used->summary();
  for (const TakeSummary& take : summary->takes) {
    result.clips.push_back(summary->takes.size() > 1 ? result.name + "#" + take.take : result.name);
  }
  result.warnings = summary->takes.front().warnings;
  return result;
}

}  // namespace mocapd
