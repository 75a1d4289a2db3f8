#include "store/state_folder.hpp"

#include <charconv>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <sys/file.h>

#include "json/field.hpp"
#include "store/journal.hpp"
#include "store/state_change.hpp"
#include "support/atomic_file.hpp"
#include "support/confined_path.hpp"
#include "support/log.hpp"
#include "support/wall_time.hpp"

namespace mocapd {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t kDeepestState = 2 * kMostJsonDepth;  ///< It holds scheduled calls whole.
constexpr std::string_view kJournalStart = "journal-";
constexpr std::string_view kJournalEnd = ".jsonl";

std::size_t write_state(const fs::path& path, const SavedState& state) {
  const std::string text = to_text(to_json(state)) + '\n';
  if (text.size() > kLargestStateFile) {
    throw StorageError(fmt::format("{}: would be over the limit of {} bytes", path.string(), kLargestStateFile));
  }
  AtomicFile file(path);
  file.write(text);
  file.commit();
  return text.size();
}

}  // namespace

StateFolder::StateFolder(fs::path folder) : folder_(std::move(folder)), file_(folder_ / "state.json") {
  make_folder(folder_);
  lock_ = Descriptor(::open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!lock_) fail_writing(folder_);
  if (::flock(lock_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw std::runtime_error(fmt::format("state_dir: another mocapd is using {}", folder_.string()));
  }
  remove_unfinished_files(folder_);
}

std::optional<SavedState> StateFolder::read() {
  std::optional<SavedState> state = read_snapshot();
  std::set<std::uint64_t> unused = journals();
  if (state && state->journal) {
    unused.erase(unused.begin(), unused.lower_bound(*state->journal));  // The snapshot has all that is in these.
    state = replay_journals(std::move(*state), unused);
  } else if (state) {
    // A server that stops in good order may be killed after it has written the snapshot, and before it has tidied up.
    std::erase_if(unused, [&](std::uint64_t number) {
      return fs::last_write_time(journal_path(number)) <= fs::last_write_time(file_);
    });
  }
  for (const std::uint64_t number : unused) {
    if (fs::is_empty(journal_path(number))) continue;
    log::warning("a journal does not follow from state.json, so it is not used; it is kept as {}",
                 link_aside(journal_path(number), "unused").string());
  }
  return state;
}

std::optional<SavedState> StateFolder::read_snapshot() const {
  if (!fs::exists(file_)) return std::nullopt;
  if (::access(file_.c_str(), R_OK) != 0) throw std::system_error(errno, std::generic_category(), file_.string());

  std::optional<SavedState> state;
  const auto read_document = [&](const Json& document, const Source&) {
    const std::uint64_t version = Field(document)["version"].whole_number(1, kMostExactInteger);
    if (version > kStateVersion) {
      throw std::runtime_error(fmt::format("{} has version {}, from a later release; this one reads up to version {}",
                                           file_.string(), version, kStateVersion));
    }
    state = read_state(document);
    if (version == kStateVersion) return;
    log::info("the saved state goes from version {} to version {}, and the old file is kept as {}", version,
              kStateVersion, link_aside(file_, fmt::format("version-{}", version)).string());
  };
  try {
    with_json_file(file_, kLargestStateFile, read_document, kDeepestState);
  } catch (const InputError& error) {
    log::error("the saved state is damaged, so the show starts from the stage file: {}; it is kept as {}", error.what(),
               link_aside(file_, "damaged").string());
  }
  return state;
}

SavedState StateFolder::replay_journals(SavedState state, std::set<std::uint64_t>& unused) {
  std::uint64_t number = *state.journal;
  if (!unused.contains(number)) {
    log::error("{} is missing, so any changes since state.json was written are lost", journal_path(number).string());
  }
  Replay replay(std::move(state));
  for (; unused.erase(number) > 0; ++number) {
    const fs::path path = journal_path(number);
    if (::access(path.c_str(), R_OK) != 0) throw std::system_error(errno, std::generic_category(), path.string());
    const JournalReading reading = read_journal(path, [&](const Json& record) { replay.apply(record); });
    if (reading.is_torn) {
      log::warning("{} ends in the middle of a change, which was never acknowledged and is left out", path.string());
    }
    if (!reading.damage) continue;
    log::error(
        "the journal is damaged, so the show resumes from before that: {}; it is kept as {}, and its snapshot as {}",
        *reading.damage, link_aside(path, "damaged").string(), link_aside(file_, "before-damage").string());
    break;
  }
  has_replayed_ = true;
  return replay.finish();
}

fs::path StateFolder::keep_aside(const SavedState& state, std::string_view why) const {
  if (!has_replayed_) return link_aside(file_, why);
  fs::path path = name_aside(file_, why);
  write_state(path, state);
  return path;
}

std::uint64_t StateFolder::first_free_journal() const {
  const auto now = static_cast<std::uint64_t>(std::chrono::floor<std::chrono::milliseconds>(wall_time()).count());
  const std::set<std::uint64_t> numbers = journals();
  return std::max(now, numbers.empty() ? 0 : *numbers.rbegin() + 2);  // The gap keeps it from following the last.
}

fs::path StateFolder::journal_path(std::uint64_t number) const {
  return folder_ / fmt::format("{}{}{}", kJournalStart, number, kJournalEnd);
}

std::size_t StateFolder::write(const SavedState& state) const {
  const std::size_t bytes = write_state(file_, state);
  for (const std::uint64_t number : journals()) {
    if (std::error_code ignored; !state.journal || number < *state.journal) fs::remove(journal_path(number), ignored);
  }
  return bytes;
}

std::set<std::uint64_t> StateFolder::journals() const {
  std::set<std::uint64_t> numbers;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, ignored)) {
    const std::string name = entry.path().filename().string();
    std::uint64_t number = 0;
    if (name.starts_with(kJournalStart)) {
      std::from_chars(name.data() + kJournalStart.size(), name.data() + name.size(), number);
    }
    if (number < kMostExactInteger / 2 && entry.path() == journal_path(number)) numbers.insert(number);
  }
  return numbers;
}

fs::path StateFolder::name_aside(const fs::path& file, std::string_view why) const {
  const std::string stem = fmt::format("{}.{}-{}", file.stem().string(), why, time_for_a_name());
  const std::string extension = file.extension().string();
  fs::path path = folder_ / (stem + extension);
  for (int count = 2; fs::exists(path); ++count) path = folder_ / fmt::format("{}-{}{}", stem, count, extension);
  return path;
}

fs::path StateFolder::link_aside(const fs::path& file, std::string_view why) const {
  fs::path path = name_aside(file, why);

  // A second link takes no room on a full disk, but not every file system has them.
  std::error_code failure;
  fs::create_hard_link(file, path, failure);
  if (failure) fs::copy_file(file, path, failure);
  if (failure) throw StorageError(fmt::format("{}: cannot be written: {}", path.string(), failure.message()));
  return path;
}

}  // namespace mocapd
