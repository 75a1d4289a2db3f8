#pragma once

#include <filesystem>

#include "formats/repair/survey.hpp"
#include "json/document.hpp"

namespace mocapd {

/// Everything that `mocapd info` says of a clip, as docs/tools.md describes it. Lengths are in the file's units.
OrderedJson report_on(const std::filesystem::path& path, const ClipFile& file, const Survey& survey);

/// The joints by their range of motion, widest first, without any leading T-pose. The file must have been read with
/// ReadOptions::ranges.
OrderedJson report_ranges(const ClipFile& file, const Survey& survey);

}  // namespace mocapd
