#pragma once

#include <condition_variable>

#include "library/clip_loading.hpp"
#include "library/memory_budget.hpp"
#include "support/error.hpp"

namespace mocapd {

/// One version of one file of the library. It is read when it is wanted, and stays in memory while the budget has room
/// or anything plays it. Its warnings and its fault are logged once. Any thread may use it.
class LibraryFile {
 public:
  /// How much `examine` reads.
  enum class Depth {
    Header,  ///< A file whose format has none is read whole.
    Whole,
    Kept,  ///< Whole, and it stays in memory as if it had been wanted.
  };

  LibraryFile(FileRecipe recipe, std::shared_ptr<const LibraryConfig> config, std::shared_ptr<MemoryBudget> budget)
      : recipe_(std::move(recipe)), config_(std::move(config)), budget_(std::move(budget)) {}

  const FileRecipe& recipe() const { return recipe_; }

  /// Null until it has been examined or loaded.
  std::shared_ptr<const FileSummary> summary() const;
  bool is_examined(Depth depth) const;

  /// Null unless it is in memory.
  std::shared_ptr<const LoadedFile> peek() const;

  /// It stays in memory only for as long as something else holds it.
  void let_go() const;

  // These two wait for another thread that is reading it, and throw only Cancelled.

  /// Gives it a summary, unless it has one of that depth.
  void examine(Depth depth, const std::stop_token& stop);
  /// Null if it cannot be read, and then its summary says why.
  std::shared_ptr<const LoadedFile> load(const std::stop_token& stop);

  /// If its settings are why it failed, this throws that InputError with their path.
  void throw_if_settings_failed() const;

 private:
  /// Only one thread reads the file at a time.
  class ReadingTurn;

  std::shared_ptr<const LoadedFile> read(Depth depth, const std::stop_token& stop);
  void note(FileSummary summary);

  const FileRecipe recipe_;
  const std::shared_ptr<const LibraryConfig> config_;
  const std::shared_ptr<MemoryBudget> budget_;

  mutable std::mutex mutex_;
  std::condition_variable_any turn_ended_;
  bool is_being_read_ = false;
  std::shared_ptr<const FileSummary> summary_;
  MemoryBudget::Kept<LoadedFile> loaded_;
  std::optional<InputError> fault_;  ///< Of the file or its settings. Reading it again would only repeat that.
};

}  // namespace mocapd
