#pragma once

#include "formats/file_format.hpp"

namespace mocapd {

/// The format that the path's extension gives. Throws InputError unless there is one, and it can be written.
const FileFormat& output_format(const std::filesystem::path& path);

/// Writes aside and renames, so a failure leaves any old file whole. The extension gives the format.
/// Returns warnings about what other programs will make of the file.
std::vector<std::string> write_file(const std::filesystem::path& path, const Performance& performance,
                                    CsvColumns columns);

/// The same for several figures in one .glb file.
std::vector<std::string> write_scene_file(const std::filesystem::path& path, std::span<const NamedPerformance> figures);

/// About how many bytes the file would have, from writing a few of its frames.
double estimate_bytes(const FileFormat& format, const Performance& performance);

}  // namespace mocapd
