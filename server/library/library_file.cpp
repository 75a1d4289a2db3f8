#include "library/library_file.hpp"

#include <set>

#include "support/cancellation.hpp"
#include "support/log.hpp"

namespace mocapd {

class LibraryFile::ReadingTurn {
 public:
  ReadingTurn(LibraryFile& file, const std::stop_token& stop) : file_(file) {
    std::unique_lock lock(file.mutex_);
    if (!file.turn_ended_.wait(lock, stop, [&] { return !file.is_being_read_; })) throw Cancelled();
    file.is_being_read_ = true;
  }

  ~ReadingTurn() {
    const std::scoped_lock lock(file_.mutex_);
    file_.is_being_read_ = false;
    file_.turn_ended_.notify_all();
  }

  ReadingTurn(const ReadingTurn&) = delete;
  ReadingTurn& operator=(const ReadingTurn&) = delete;

 private:
  LibraryFile& file_;
};

std::shared_ptr<const FileSummary> LibraryFile::summary() const {
  const std::scoped_lock lock(mutex_);
  return summary_;
}

bool LibraryFile::is_examined(Depth depth) const {
  const std::shared_ptr<const FileSummary> known = summary();
  return known && (depth == Depth::Header || !known->is_from_header);
}

std::shared_ptr<const LoadedFile> LibraryFile::peek() const {
  const std::scoped_lock lock(mutex_);
  return loaded_.peek();
}

void LibraryFile::let_go() const {
  const std::scoped_lock lock(mutex_);
  loaded_.let_go();
}

void LibraryFile::examine(Depth depth, const std::stop_token& stop) {
  if (is_examined(depth)) return;
  const ReadingTurn turn(*this, stop);
  if (!is_examined(depth)) read(depth, stop);
}

std::shared_ptr<const LoadedFile> LibraryFile::load(const std::stop_token& stop) {
  const ReadingTurn turn(*this, stop);
  {
    const std::scoped_lock lock(mutex_);
    if (std::shared_ptr<const LoadedFile> loaded = loaded_.use(); loaded || fault_) return loaded;
  }
  return read(Depth::Kept, stop);
}

void LibraryFile::throw_if_settings_failed() const {
  const std::scoped_lock lock(mutex_);
  if (fault_ && !fault_->path().empty()) throw InputError(*fault_);
}

std::shared_ptr<const LoadedFile> LibraryFile::read(Depth depth, const std::stop_token& stop) {
  const std::string path = recipe_.listed.path.string();
  try {
    if (auto header = depth == Depth::Header ? summarise_header(*config_, recipe_) : std::nullopt) {
      note(std::move(*header));
      return nullptr;
    }
    auto loaded = std::make_shared<const LoadedFile>(load_file(*config_, recipe_, stop));
    if (depth == Depth::Kept) {
      const MemoryBudget::Kept<LoadedFile> kept = budget_->keep(loaded, loaded->bytes);
      const std::scoped_lock lock(mutex_);
      loaded_ = kept;
    }
    note(loaded->summary);
    return loaded;
  } catch (const Cancelled&) {
    throw;
  } catch (const InputError& error) {
    if (const std::scoped_lock lock(mutex_); !fault_) fault_ = error;
    note({.error = error.path().empty() ? error.what() : fmt::format("{}: library.{}", path, error.what())});
  } catch (const std::bad_alloc&) {
    note({.error = path + ": there is not enough memory to read it"});
  } catch (const std::exception& error) {
    note({.error = fmt::format("{}: cannot be read: {}", path, error.what())});
  }
  return nullptr;
}

void LibraryFile::note(FileSummary summary) {
  const std::shared_ptr<const FileSummary> before = this->summary();
  if (!summary.error.empty() && (!before || before->error != summary.error)) log::warning("skipped {}", summary.error);
  std::set<std::string> said;
  for (const TakeSummary& take : summary.takes) {
    for (const std::string& warning : take.warnings) {
      if ((!before || before->is_from_header) && said.insert(warning).second) log::warning("{}", warning);
    }
  }
  auto noted = std::make_shared<const FileSummary>(std::move(summary));
  const std::scoped_lock lock(mutex_);
  summary_ = std::move(noted);
}

}  // namespace mocapd
