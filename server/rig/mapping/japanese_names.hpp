#pragma once

#include <string>
#include <string_view>

namespace mocapd {

/// `name` with the words of MikuMikuDance's standard bones in English, set apart by spaces. The rest is unchanged.
std::string with_english_words(std::string_view name);

}  // namespace mocapd
