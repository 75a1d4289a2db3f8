#pragma once

#include "stage/draft.hpp"

namespace mocapd {

/// A character of the stage file. One with a `count` is several of these.
struct WrittenCharacter {
  CharacterSettings settings;
  std::size_t index = 0;  ///< In the file's list.
};

/// Settles what each character needs to know of the others, whatever their order in the file: where wanderers start,
/// and where those are that marks face. The faults that it meets are added to `errors`, by the indices of the file.
/// `draft` is an empty one that is then discarded.
void relate_characters(std::span<WrittenCharacter> characters, Draft& draft,
                       std::vector<std::pair<std::size_t, InputError>>& errors);

}  // namespace mocapd
