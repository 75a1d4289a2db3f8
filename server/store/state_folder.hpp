#pragma once

#include <filesystem>
#include <optional>
#include <set>

#include "store/saved_state.hpp"
#include "support/descriptor.hpp"

namespace mocapd {

/// The folder in which one server keeps its state: a snapshot in `state.json`, and the journals that follow it.
class StateFolder {
 public:
  /// Throws std::runtime_error if it cannot be made, or another server has it.
  explicit StateFolder(std::filesystem::path folder);

  /// The snapshot, brought up to date by its journals. Nothing if there is none, or if it is damaged. Whatever cannot
  /// be used is logged and set aside, and so is a file of an earlier version. Throws std::runtime_error if it is from a
  /// later release, or cannot be read or set aside.
  std::optional<SavedState> read();

  /// Keeps what `read` gave as one file, whose name this returns. Throws StorageError.
  std::filesystem::path keep_aside(const SavedState& state, std::string_view why) const;

  /// A number that is higher than any journal's, here or in a copy of this folder from an earlier run.
  std::uint64_t first_free_journal() const;
  std::filesystem::path journal_path(std::uint64_t number) const;

  /// Replaces the snapshot, removes the journals that it has made needless, and returns its size in bytes.
  /// Throws StorageError, and then the last state is still there. One thread calls it at a time.
  std::size_t write(const SavedState& state) const;

 private:
  std::optional<SavedState> read_snapshot() const;
  /// Takes the journals that it goes through out of `unused`.
  SavedState replay_journals(SavedState state, std::set<std::uint64_t>& unused);
  std::set<std::uint64_t> journals() const;

  std::filesystem::path name_aside(const std::filesystem::path& file, std::string_view why) const;
  std::filesystem::path link_aside(const std::filesystem::path& file, std::string_view why) const;

  std::filesystem::path folder_;
  std::filesystem::path file_;
  Descriptor lock_;
  bool has_replayed_ = false;  ///< What `read` gave is more than the snapshot has.
};

}  // namespace mocapd
