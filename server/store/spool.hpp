#pragma once

#include <filesystem>

#include "formats/performance.hpp"
#include "support/descriptor.hpp"

namespace mocapd {

/// Frames that wait on the disk, in a file with no name, until they can be written in a real format.
class Spool {
 public:
  /// It lies beside `path`, which its errors name. Every method throws StorageError.
  Spool(std::filesystem::path path, std::size_t joints);

  std::size_t frames() const { return frames_; }

  /// If it throws, the frames before are still there.
  void append(const PerformedFrame& frame);
  void read(std::size_t index, PerformedFrame& frame) const;

 private:
  std::filesystem::path path_;
  Descriptor file_;
  std::size_t frame_bytes_;
  std::size_t frames_ = 0;
};

}  // namespace mocapd
