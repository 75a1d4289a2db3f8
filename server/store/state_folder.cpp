#include "store/state_folder.hpp"

#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <sys/file.h>

#include "json/field.hpp"
#include "support/atomic_file.hpp"
#include "support/confined_path.hpp"
#include "support/log.hpp"
#include "support/wall_time.hpp"

namespace mocapd {

namespace fs = std::filesystem;

constexpr std::size_t kLargestState = std::size_t{1} << 30U;
constexpr std::size_t kDeepestState = 2 * kMostJsonDepth;  ///< It holds scheduled calls whole.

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
  if (!fs::exists(file_)) return std::nullopt;
  if (::access(file_.c_str(), R_OK) != 0) throw std::system_error(errno, std::generic_category(), file_.string());
  std::optional<SavedState> state;
  try {
    with_json_file(
        file_, kLargestState,
        [&](const Json& document) {
          if (const std::uint64_t version = Field(document)["version"].whole_number(1, kMostExactInteger);
              version > kStateVersion) {
            throw std::runtime_error(
                fmt::format("{} has version {}, from a later release; this one reads up to version {}", file_.string(),
                            version, kStateVersion));
          }
          state = read_state(document);
        },
        kDeepestState);
  } catch (const InputError& error) {
    log::error("the saved state is damaged, so the show starts from the stage file: {}; it is kept as {}", error.what(),
               keep_aside("damaged").string());
  }
  return state;
}

fs::path StateFolder::keep_aside(std::string_view why) {
  const std::string stem = fmt::format("state.{}-{}", why, time_for_a_name());
  fs::path path = folder_ / (stem + ".json");
  for (int count = 2; fs::exists(path); ++count) path = folder_ / fmt::format("{}-{}.json", stem, count);
  // A second link takes no room on a full disk, but not every file system has them.
  std::error_code failure;
  fs::create_hard_link(file_, path, failure);
  if (failure) fs::copy_file(file_, path, failure);
  if (failure) throw StorageError(fmt::format("{}: cannot be written: {}", path.string(), failure.message()));
  return path;
}

void StateFolder::write(const SavedState& state) {
  const std::string text = to_text(to_json(state)) + '\n';
  if (text.size() > kLargestState)
    throw StorageError(fmt::format("{}: would be over the limit of {} bytes", file_.string(), kLargestState));
  AtomicFile file(file_);
  file.write(text);
  file.commit();
}

}  // namespace mocapd
