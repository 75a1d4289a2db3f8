#pragma once

// Cues to and from JSON, as the stage file, the control port and the saved state have them.

#include "config/show_config.hpp"
#include "json/field_table.hpp"

namespace mocapd {

/// Seconds, or a label of timecode.
const ValueType<WrittenTime>& written_time();

const FieldTable<CueSettings>& cue_fields();

/// As a stage file would have it: with no field that has its default.
OrderedJson to_saved_json(const CueSettings& cue);

/// A list of cues with different names, as the definition `cue`. They have no playlists yet.
const ValueType<CueSheet>& cue_sheet();

}  // namespace mocapd
