#include "rig/mapping/japanese_names.hpp"

#include <algorithm>
#include <array>

namespace mocapd {
namespace {

struct Word {
  std::string_view japanese;
  std::string_view english;
};

/// A word comes before any shorter one that it starts with. The bones that end in D are copies that carry the skin.
constexpr auto kWords = std::to_array<Word>({
    {"左", "left"},
    {"右", "right"},
    {"全ての親", "root"},
    {"センター", "center"},
    {"グルーブ", "groove"},
    {"上半身", "spine"},
    {"下半身", "pelvis"},
    {"腰", "waist"},
    {"首", "neck"},
    {"頭", "head"},
    {"肩", "shoulder"},
    {"腕", "arm"},
    {"ひじ", "elbow"},
    {"肘", "elbow"},
    {"手首", "wrist"},
    {"捩", "twist"},
    {"親指", "thumb"},
    {"人差し指", "index"},
    {"人差指", "index"},
    {"人指", "index"},
    {"中指", "middle"},
    {"薬指", "ring"},
    {"小指", "little"},
    {"足首D", "ankle"},
    {"足首", "ankle"},
    {"足先EX", "toe"},
    {"足先ＥＸ", "toe"},
    {"足", "leg"},
    {"ひざ", "knee"},
    {"膝", "knee"},
    {"つま先", "toe"},
    {"爪先", "toe"},
    {"先", "end"},
    {"ＩＫ", "ik"},
    {"IK親", "ik"},
    {"０", "0"},
    {"１", "1"},
    {"２", "2"},
    {"３", "3"},
});

}  // namespace

std::string with_english_words(std::string_view name) {
  std::string english;
  while (!name.empty()) {
    const auto* word =
        std::ranges::find_if(kWords, [&](const Word& known) { return name.starts_with(known.japanese); });
    if (word == kWords.end()) {
      english += name.front();
      name.remove_prefix(1);
    } else {
      english.append(" ").append(word->english).append(" ");
      name.remove_prefix(word->japanese.size());
    }
  }
  return english;
}

}  // namespace mocapd
