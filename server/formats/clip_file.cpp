#include "formats/clip_file.hpp"

#include <algorithm>
#include <fstream>

#include "formats/file_format.hpp"
#include "formats/limits.hpp"
#include "formats/text/scanner.hpp"
#include "formats/unread_formats.hpp"
#include "motion/channels.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

/// For a format that has no angles of its own: those of the channels that its joints were given.
void work_out_angles(ClipFile& file) {
  const Clip& clip = file.clip;
  const ChannelLayout layout(clip.skeleton);
  std::vector<float> rows(clip.frames() * layout.width());
  for (std::size_t frame = 0; frame < clip.frames(); ++frame) {
    layout.wrapped_row(clip.pose_at_frame(frame), std::span(rows).subspan(frame * layout.width(), layout.width()));
  }
  std::size_t column = 0;
  for (JointIndex joint = 0; joint < clip.skeleton.size(); ++joint) {
    for (const Channel channel : clip.skeleton[joint].channels) {
      if (is_rotation(channel)) file.angles.emplace_back(joint, channel, rows, layout.width(), column);
      ++column;
    }
  }
}

void put_first(ClipFile& file, const std::string& animation, const std::string& file_name) {
  if (animation.empty() || animation == file.animation) return;
  std::vector<std::string> names = {file.animation};
  for (ClipFile& other : file.other_animations) {
    names.push_back(other.animation);
    if (other.animation != animation) continue;
    std::swap(file.clip, other.clip);
    return std::swap(file.animation, other.animation);
  }
  throw InputError(Fault::BadFile, no_such_animation(file_name, animation, names));
}

/// Null for a file that is text, or is nothing that is known.
const FileFormat* binary_format_of(const std::filesystem::path& path, std::string_view start) {
  for (const FileFormat& format : file_formats()) {
    if (!format.magic.empty() && start.starts_with(format.magic)) return &format;
  }
  const FileFormat* named = format_of(path);
  return named != nullptr && named->read_bytes != nullptr ? named : nullptr;
}

const FileFormat& text_format_of(const Source& source) {
  Scanner scanner(source);
  std::string expected;
  for (const FileFormat& format : file_formats()) {
    if (std::ranges::any_of(format.first_words, [&](std::string_view word) { return scanner.accept(word); })) {
      return format;
    }
    if (format.first_words.empty()) continue;
    expected += fmt::format(R"({}"{}", which starts a {} file)", expected.empty() ? "" : ", or ", format.first_words[0],
                            format.title);
  }
  if (const std::optional<std::string> reason = why_unread(source.name)) throw InputError(Fault::BadFile, *reason);
  scanner.fail_expecting(expected);
}

/// Nothing unless it is a regular file that has so many.
std::optional<std::string> first_bytes(const std::filesystem::path& path, std::size_t count) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
  std::string start(count, '\0');
  if (!std::ifstream(path, std::ios::binary).read(start.data(), static_cast<std::streamsize>(count)))
    return std::nullopt;
  return start;
}

/// Refuses a file that cannot be a clip by its first bytes, so that a huge one is not read for nothing.
void check_start(const std::filesystem::path& path) {
  constexpr std::size_t kStartBytes = 8192;
  constexpr std::size_t kLongestFirstWord = 32;
  const std::string start = first_bytes(path, kStartBytes).value_or("");
  if (start.empty()) return;
  if (start.find_first_not_of('\0') == std::string::npos) {
    throw InputError(Fault::BadFile,
                     path.string() + ": it starts with nothing but zeros, as a file does that was never filled in");
  }
  if (binary_format_of(path, start) != nullptr) return;
  std::string storage;
  const Source source{path.string(), text_of_file(start, storage)};
  if (Scanner scanner(source); scanner.skip_space() && scanner.bytes_left() > kLongestFirstWord) text_format_of(source);
}

}  // namespace

bool is_clip_path(const std::filesystem::path& path) {
  const FileFormat* format = format_of(path);
  return format != nullptr && format->is_readable();
}

ClipFile read_clip(const Source& source, const ReadOptions& options) {
  return text_format_of(source).read_text(source, options);
}

ClipFile read_clip_file(const std::filesystem::path& path, const ReadOptions& options) {
  check_start(path);
  const FileBytes bytes(path, limits::kClipFileBytes);
  const FileFormat* binary = binary_format_of(path, bytes.view());
  std::string storage;
  ClipFile file = binary ? binary->read_bytes(path, bytes.view(), options)
                         : read_clip({path.string(), text_of_file(bytes.view(), storage)}, options);
  put_first(file, options.animation, path.string());
  if (options.ranges && binary != nullptr) work_out_angles(file);
  return file;
}

std::optional<ClipFile> read_clip_start(const std::filesystem::path& path) {
  // The first is enough for most hierarchies and a row, and the second for one with fingers and a face.
  for (const std::size_t count : {std::size_t{16} << 10U, std::size_t{128} << 10U}) {
    const std::optional<std::string> start = first_bytes(path, count);
    if (!start || binary_format_of(path, *start) != nullptr) break;
    std::string storage;
    const std::string_view text = text_of_file(*start, storage);
    const Source source{path.string(), text.substr(0, text.find_last_of("\r\n"))};
    try {
      if (!text_format_of(source).has_header) break;
      if (ClipFile file = read_clip(source); file.claimed_frames > file.clip.frames()) return file;
    } catch (const InputError&) {
      continue;  // If it is the file that is at fault, reading it whole will say so.
    }
  }
  return std::nullopt;
}

std::string no_such_animation(const std::string& file, const std::string& animation,
                              std::span<const std::string> names) {
  return file + " has no animation " + in_quotes(animation) +
         (names.front().empty() ? "" : "; " + suggestion(animation, names));
}

ClipFile with_format(ClipFile file, const std::string& format) {
  file.format = format;
  for (ClipFile& other : file.other_animations) other.format = format;
  return file;
}

}  // namespace mocapd
