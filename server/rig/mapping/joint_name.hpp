#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mocapd {

enum class Side { Left, Right };

constexpr Side opposite(Side side) { return side == Side::Left ? Side::Right : Side::Left; }

/// What a joint's name says, whatever the convention. `mixamorig:LeftUpLeg`, `UpLeg_L` and `l_up_leg` all give the
/// left side and the stem `upleg`.
struct JointName {
  explicit JointName(std::string_view name);

  /// Whether the stem is one of `words`, or ends with one that starts a word, as `Bip01 L Foot` ends with `foot`.
  bool is_any_of(std::initializer_list<std::string_view> words) const;

  /// Whether one of `words` is a whole word of the name, as `ik` is of `foot_ik.L` and is not of `Spike`.
  bool has_any_word_of(std::initializer_list<std::string_view> words) const;

  /// Whether one of `parts` is anywhere in the stem.
  bool contains_any_of(std::initializer_list<std::string_view> parts) const;

  std::optional<Side> side;
  std::string stem;                      ///< In lower case, without the namespace, the side or any number.
  std::vector<std::size_t> word_starts;  ///< In the stem.
  std::vector<int> numbers;
};

}  // namespace mocapd
