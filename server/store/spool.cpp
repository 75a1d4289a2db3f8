#include "store/spool.hpp"

#include <array>
#include <cerrno>
#include <utility>

#include <fcntl.h>
#include <sys/uio.h>

#include "support/atomic_file.hpp"

namespace mocapd {
namespace {

std::array<iovec, 4> parts_of(const PerformedFrame& frame) {
  const auto part = [](auto values) {
    return iovec{const_cast<void*>(static_cast<const void*>(values.data())), values.size_bytes()};
  };
  return {part(std::span(&frame.origin, 1)), part(std::span(frame.pose.positions)),
          part(std::span(frame.pose.rotations)), part(std::span(frame.scales))};
}

}  // namespace

Spool::Spool(std::filesystem::path path, std::size_t joints)
    : path_(std::move(path)), frame_bytes_(sizeof(glm::dvec3) + joints * (2 * sizeof(Vec3) + sizeof(Quat))) {
  std::string name = (path_.parent_path() / ".mocapd-XXXXXX").string();
  file_ = Descriptor(::mkostemp(name.data(), O_CLOEXEC));
  if (!file_) fail_writing(path_);
  ::unlink(name.c_str());
}

void Spool::append(const PerformedFrame& frame) {
  const std::array parts = parts_of(frame);
  errno = ENOSPC;  // What a short write means.
  const ssize_t written =
      ::pwritev(file_.number(), parts.data(), parts.size(), static_cast<off_t>(frames_ * frame_bytes_));
  if (std::cmp_not_equal(written, frame_bytes_)) fail_writing(path_);
  ++frames_;
}

void Spool::read(std::size_t index, PerformedFrame& frame) const {
  const std::array parts = parts_of(frame);
  errno = EIO;
  const ssize_t count = ::preadv(file_.number(), parts.data(), parts.size(), static_cast<off_t>(index * frame_bytes_));
  if (std::cmp_not_equal(count, frame_bytes_)) fail_writing(path_);
}

}  // namespace mocapd
