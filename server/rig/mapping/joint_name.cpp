#include "rig/mapping/joint_name.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "rig/mapping/japanese_names.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

/// Words that some rigs join to a bare `l` or `r`, as in `lfemur`. Without a list, `leg` and `ring` would have sides.
constexpr auto kSidedWords = std::to_array<std::string_view>(
    {"ankle",  "arm",  "buttock", "calf",  "clavicle", "collar", "elbow", "eye",   "femur", "finger", "foot",
     "fore",   "hand", "heel",    "hip",   "humerus",  "index",  "knee",  "leg",   "low",   "mid",    "pinky",
     "radius", "ring", "shin",    "shldr", "shoulder", "thigh",  "thumb", "tibia", "toe",   "up",     "wrist"});

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_word_character(char c) { return is_letter(c) || is_digit(c) || static_cast<unsigned char>(c) >= 0x80; }

/// Splits at punctuation, around numbers, and before a capital that starts a word.
std::vector<std::string> split_words(std::string_view name) {
  std::vector<std::string> words;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const char c = name[at];
    if (!is_word_character(c)) continue;
    const char before = at > 0 ? name[at - 1] : ' ';
    const bool lower_next = at + 1 < name.size() && is_letter(name[at + 1]) && !is_upper(name[at + 1]);
    if (!is_word_character(before) || is_digit(c) != is_digit(before) ||
        (is_upper(c) && (!is_upper(before) || lower_next))) {
      words.emplace_back();
    }
    words.back() += to_lower(c);
  }
  return words;
}

/// Takes the side off `word`, which may leave it empty.
std::optional<Side> take_side(std::string& word) {
  for (const auto& [name, side] : {std::pair<std::string_view, Side>{"left", Side::Left}, {"right", Side::Right}}) {
    const std::string_view rest = std::string_view(word).substr(1);
    const auto follows = [&](std::string_view known) { return rest.starts_with(known); };
    if (word.starts_with(name)) {
      word.erase(0, name.size());
    } else if (word.ends_with(name)) {
      word.resize(word.size() - name.size());
    } else if (word[0] == name[0] && (rest.empty() || std::ranges::any_of(kSidedWords, follows))) {
      word.erase(0, 1);
    } else {
      continue;
    }
    return side;
  }
  return std::nullopt;
}

}  // namespace

JointName::JointName(std::string_view name) {
  if (const std::size_t colon = name.find_last_of(":|"); colon != std::string_view::npos) name.remove_prefix(colon + 1);
  for (std::string& word : split_words(with_english_words(name))) {
    if (is_digit(word[0])) {
      std::from_chars(word.data(), word.data() + word.size(), numbers.emplace_back());
      continue;
    }
    if (!side) side = take_side(word);
    if (word.empty() || word == "jnt" || word == "joint" || word == "bone") continue;
    word_starts.push_back(stem.size());
    stem += word;
  }
}

bool JointName::is_any_of(std::initializer_list<std::string_view> words) const {
  return std::ranges::any_of(word_starts, [&](std::size_t start) {
    return std::ranges::find(words, std::string_view(stem).substr(start)) != words.end();
  });
}

bool JointName::has_any_word_of(std::initializer_list<std::string_view> words) const {
  for (std::size_t n = 0; n < word_starts.size(); ++n) {
    const std::size_t end = n + 1 < word_starts.size() ? word_starts[n + 1] : stem.size();
    const std::string_view word = std::string_view(stem).substr(word_starts[n], end - word_starts[n]);
    if (std::ranges::find(words, word) != words.end()) return true;
  }
  return false;
}

bool JointName::contains_any_of(std::initializer_list<std::string_view> parts) const {
  return std::ranges::any_of(parts, [&](std::string_view part) { return stem.find(part) != std::string::npos; });
}

}  // namespace mocapd
