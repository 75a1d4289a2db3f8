#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "formats/performance.hpp"
#include "formats/text/text_output.hpp"

namespace mocapd {

enum class CsvColumns { Channels, Positions };

void write_bvh(const Performance& performance, const Sink& sink);
void write_bva(const Performance& performance, const Sink& sink);
void write_csv(const Performance& performance, CsvColumns columns, const Sink& sink);

/// One object for each segment: its box and its bone, about its pivot. The motion is not used.
void write_obj(const Performance& performance, const Sink& sink);

/// Throws InputError unless the extension is that of a format which can be written.
void check_output_path(const std::filesystem::path& path);

/// Writes aside and renames, so a failure leaves any old file whole. The extension gives the format.
/// Returns warnings about what other programs will make of the file.
std::vector<std::string> write_file(const std::filesystem::path& path, const Performance& performance,
                                    CsvColumns columns);

}  // namespace mocapd
