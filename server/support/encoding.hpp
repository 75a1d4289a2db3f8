#pragma once

// The one place in which bytes become text. docs/formats.md lists the encodings.

#include <optional>
#include <string>
#include <string_view>

namespace mocapd {

/// Whether the bytes are well-formed UTF-8 with no NUL, which is what UTF-16 is full of.
bool is_utf8(std::string_view bytes);

/// The text of a file or a name that does not say what its encoding is, as UTF-8 with no byte order mark.
/// The result points into `bytes` or into `storage`.
std::string_view decode_text(std::string_view bytes, std::string& storage);
std::string decode_text(std::string_view bytes);

/// For text that is never guessed at. A byte order mark says how to convert it.
/// Without one, the bytes stay as they are.
std::string_view decode_marked_text(std::string_view bytes, std::string& storage);

}  // namespace mocapd
