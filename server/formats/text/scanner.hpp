#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/text_file.hpp"

namespace mocapd {

/// A number as files and people write it: with a plus, no leading zero or a decimal comma, in any locale.
/// Each system's spelling of "not a number" or of infinity gives NaN.
std::optional<double> parse_number(std::string_view word);

/// Reads a text word by word, and reports faults with their line and column.
class Scanner {
 public:
  explicit Scanner(const Source& source) : source_(source), text_(source.text) {}

  std::size_t offset() const { return at_; }
  void move_to(std::size_t offset) { at_ = offset; }
  std::size_t bytes_left() const { return text_.size() - at_; }
  std::size_t offset_of(std::string_view part) const { return static_cast<std::size_t>(part.data() - text_.data()); }

  /// Skips spaces, line ends and comments, which start with `#` or `//`. False at the end of the text.
  bool skip_space();

  /// The next word, without taking it. A brace is a word of its own. Empty at the end of the text.
  std::string_view peek();
  std::string_view word();

  /// Takes `keyword`, in any case, if it is next and no letter follows it. A colon that touches it is taken too.
  bool accept(std::string_view keyword);
  void expect(std::string_view keyword);

  /// The same for a keyword such as "Frames", whose colon may stand apart from it or be an equals sign.
  bool accept_label(std::string_view keyword);

  /// What is left of this line, without the space around it.
  std::string_view rest_of_line();

  /// A finite number. `what` completes "expected ...".
  double number(std::string_view what);

  /// A whole number up to `limit`.
  std::size_t count(std::string_view what, std::size_t limit);

  /// Appends the numbers from here to the end of the line, and stops there. It fails if there are more than `width`.
  void append_line_of_numbers(std::vector<float>& values, std::size_t width);

  /// Where the first NaN that was appended stands in the text.
  std::optional<std::size_t> first_nan() const { return first_nan_; }
  void forget_nan() { first_nan_.reset(); }

  /// These throw InputError.
  [[noreturn]] void fail(std::size_t offset, std::string_view message) const;
  [[noreturn]] void fail_expecting(std::string_view what);

  void warn(std::size_t offset, std::string_view message);
  std::vector<std::string> take_warnings();

  /// Notes that the text has fewer frames than it promised.
  void note_cut_short() { is_cut_short_ = true; }
  bool is_cut_short() const { return is_cut_short_; }

 private:
  /// The length of the space at `offset` that does not end a line, or 0.
  std::size_t blank_at(std::size_t offset) const;
  bool ends_word(std::size_t offset) const;
  void skip_blanks();
  bool at_comment() const;

  /// Whether all that is left is the start of a number, such as "-", as in a file that was cut off.
  bool at_severed_number() const;
  float unusual_value();

  const Source& source_;
  std::string_view text_;
  std::size_t at_ = 0;
  std::optional<std::size_t> first_nan_;
  std::vector<std::string> warnings_;
  std::size_t unlisted_warnings_ = 0;
  bool is_cut_short_ = false;
};

}  // namespace mocapd
