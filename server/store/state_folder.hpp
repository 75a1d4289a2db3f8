#pragma once

#include <filesystem>
#include <optional>

#include "store/saved_state.hpp"
#include "support/descriptor.hpp"

namespace mocapd {

/// The folder in which one server keeps its state. One thread uses it at a time.
class StateFolder {
 public:
  /// Throws std::runtime_error if it cannot be made, or another server has it.
  explicit StateFolder(std::filesystem::path folder);

  /// Nothing if there is no state, or if it is damaged, which is logged once the file has been set aside.
  /// Throws std::runtime_error if it is from a later release, or cannot be read or set aside.
  std::optional<SavedState> read();

  /// Keeps the state as it is now under another name, which it returns. Throws StorageError.
  std::filesystem::path keep_aside(std::string_view why);

  /// Throws StorageError, and then the last state is still there.
  void write(const SavedState& state);

 private:
  std::filesystem::path folder_;
  std::filesystem::path file_;
  Descriptor lock_;
};

}  // namespace mocapd
