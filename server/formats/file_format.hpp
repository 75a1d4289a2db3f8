#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/clip_file.hpp"
#include "formats/performance.hpp"
#include "formats/text/text_output.hpp"

namespace mocapd {

enum class CsvColumns { Channels, Positions };

/// Where a writer's bytes go, and what it has to say of them.
struct Writing {
  Sink sink;
  CsvColumns csv_columns = CsvColumns::Channels;
  std::vector<std::string> warnings;  ///< About what other programs will make of the file.
};

/// All that the rest of the server knows of one format. A function that is null cannot be done with it.
struct FileFormat {
  std::string_view title;                    ///< As people call it.
  std::vector<std::string_view> extensions;  ///< In lower case, with their dots.

  // A binary file is known by its first bytes or by its extension, and a text file by its first word.
  std::string_view magic;
  std::vector<std::string_view> first_words;  ///< A message gives the first of these.

  // At most one of these is set. They throw InputError.
  ClipFile (*read_text)(const Source& source, const ReadOptions& options) = nullptr;
  ClipFile (*read_bytes)(const std::filesystem::path& path, std::string_view bytes,
                         const ReadOptions& options) = nullptr;

  void (*write)(const Performance& performance, Writing& writing) = nullptr;

  bool is_imported = false;  ///< Another process reads it, which is slow and may take up to its limit of time.
  bool has_header = false;   ///< The start of a file gives its skeleton, its rate and how many frames it has.
  /// Beside `walk.bvh`, such a file does not make the name `walk` ambiguous. That keeps the stages working that were
  /// written before its format was read.
  bool yields_bare_name = false;
  bool holds_motion = true;
  bool holds_curves = false;
  bool is_for_recordings = false;
  bool is_for_downloads = false;

  bool is_readable() const { return read_text != nullptr || read_bytes != nullptr; }
  bool is_writable() const { return write != nullptr; }
};

/// The one table of formats.
std::span<const FileFormat> file_formats();

/// By the path's extension, in any case. Null if no format has it.
const FileFormat* format_of(const std::filesystem::path& path);

/// Of the formats for which `is_wanted` holds.
std::vector<std::string> extensions_of(const std::function<bool(const FileFormat&)>& is_wanted);

}  // namespace mocapd
