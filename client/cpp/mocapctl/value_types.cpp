#include "value_types.hpp"

#include <algorithm>
#include <cmath>

#include "text.hpp"

namespace mocapd::ctl {
namespace {

Json read_text(const std::string& text) { return text; }
Json read_number(const std::string& text) { return expect(parse_seconds(text), "a number", text); }
Json read_integer(const std::string& text) { return expect(parse_integer(text), "a whole number", text); }

Json read_show_time(const std::string& text) {
  return std::ranges::count(text, ':') < 2 ? read_number(text) : Json(text);
}

/// For an item's id or label, and for a count or `until_next`.
Json read_count_or_word(const std::string& text) {
  const auto count = parse_integer(text);
  return count ? Json(*count) : Json(text);
}

Json read_renaming(const std::string& text) {
  const auto sign = text.find('=');
  if (sign == std::string::npos) throw std::invalid_argument("expected OLD=NEW, found '" + text + "'");
  return Json::array({text.substr(0, sign), text.substr(sign + 1)});
}

Json read_object(const std::string& text) {
  Json object = client::parse_json(text);
  if (!object.is_object()) throw std::invalid_argument(R"(expected a JSON object, such as '{"time": 2}')");
  return object;
}

/// Reads `count` numbers with commas between them. `form` describes them in a refusal.
Json read_numbers(const std::string& text, std::ptrdiff_t count, const std::string& form) {
  const std::string mistake = "expected " + form + ", found '" + text + "'";
  if (std::ranges::count(text, ',') != count - 1) throw std::invalid_argument(mistake);

  Json numbers = Json::array();
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    const auto number = parse_seconds(text.substr(start, end - start));
    if (!number) throw std::invalid_argument(mistake);
    numbers.push_back(*number);
    start = end + 1;
  }
  return numbers;
}

Json read_point(const std::string& text) {
  const Json metres = read_numbers(text, 3, "X,Y,Z, such as 1,1.6,-2");
  return {{"x", metres[0]}, {"y", metres[1]}, {"z", metres[2]}};
}

Json read_ground_point(const std::string& text) {
  const Json metres = read_numbers(text, 2, "X,Z, such as 1.5,-2");
  return {{"x", metres[0]}, {"z", metres[1]}};
}

Json read_area(const std::string& text) { return read_numbers(text, 4, "X0,Z0,X1,Z1, such as -4,-2,4,2"); }

/// A number is a yaw, and any other word is a character's name.
Json read_facing(const std::string& text) {
  const auto yaw = parse_seconds(text);
  return yaw ? Json(*yaw) : Json(text);
}

/// `CLIP` or `CLIP:IN-OUT`. A colon that is followed by more than the marks of a range belongs to the clip's name.
Json read_cut(const std::string& cut) {
  const auto colon = cut.rfind(':');
  const bool has_range =
      colon != std::string::npos && cut.find_first_not_of("0123456789.,-", colon + 1) == std::string::npos;
  if (!has_range) return {{"clip", cut}};

  const std::string mistake = "'" + cut + "' is not a cut: expected CLIP or CLIP:IN-OUT, such as walk:0.5-2";
  const auto dash = cut.find('-', colon);
  if (colon == 0 || dash == std::string::npos) throw std::invalid_argument(mistake);

  Json item{{"clip", cut.substr(0, colon)}};
  const auto add_time = [&](const char* key, const std::string& text) {
    if (text.empty()) return;
    const auto seconds = parse_seconds(text);
    if (!seconds) throw std::invalid_argument(mistake);
    item[key] = *seconds;
  };
  add_time("in", cut.substr(colon + 1, dash - colon - 1));
  add_time("out", cut.substr(dash + 1));
  return item;
}

/// A cut, `@X,Z`, or `CUT@X,Z`. An `@` that no point follows belongs to the clip's name, as in `hero@walk`.
Json read_cut_or_mark(const std::string& text) {
  const auto sign = text.rfind('@');
  if (sign == std::string::npos) return read_cut(text);

  const std::string point = text.substr(sign + 1);
  const bool has_only_numbers = point.find_first_not_of("0123456789.,-") == std::string::npos;
  const bool is_mark = has_only_numbers && (sign == 0 || point.find(',') != std::string::npos);
  if (!is_mark) return read_cut(text);

  Json item = sign == 0 ? Json::object() : read_cut(text.substr(0, sign));
  item["to"] = read_ground_point(point);
  return item;
}

}  // namespace

std::chrono::milliseconds read_duration(const std::string& text) {
  auto seconds = parse_seconds(text);
  if (seconds < 0.01 || seconds > 3600) seconds.reset();
  return std::chrono::milliseconds(std::llround(1000 * expect(seconds, "seconds, from 0.01 to 3600", text)));
}

namespace type {

const ValueType on{"", [](const std::string&) { return Json(true); }};
const ValueType off{"", [](const std::string&) { return Json(false); }};
const ValueType name{"NAME", read_text};
const ValueType names{"NAME", read_text, true};
const ValueType word{"WORD", read_text};
const ValueType file{"FILE", read_text};
const ValueType files{"FILE", read_text, true};
const ValueType number{"NUMBER", read_number};
const ValueType seconds{"SECONDS", read_number};
const ValueType show_time{"SECONDS|TIMECODE", read_show_time};
const ValueType integer{"N", read_integer};
const ValueType plays{"N|until_next", read_count_or_word};
const ValueType item{"ID|LABEL", read_count_or_word};
const ValueType items{"ID|LABEL", read_count_or_word, true};
const ValueType cut{"CLIP[:IN-OUT]", read_cut};
const ValueType cuts{"CLIP[:IN-OUT]", read_cut, true};
const ValueType renamings{"OLD=NEW", read_renaming, true};
const ValueType object{"OBJECT", read_object};
const ValueType objects{"OBJECT", read_object, true};
const ValueType point{"X,Y,Z", read_point};
const ValueType mask{"body|upper_body|arms|left_arm|right_arm|hands|head|face", read_text};
const ValueType mode{"override|additive", read_text};
const ValueType part{"head|left_hand|right_hand", read_text};
const ValueType cut_or_mark{"CLIP[:IN-OUT]|@X,Z", read_cut_or_mark};
const ValueType cuts_or_marks{"CLIP[:IN-OUT]|@X,Z", read_cut_or_mark, true};
const ValueType ground_point{"X,Z", read_ground_point};
const ValueType ground_points{"X,Z", read_ground_point, true};
const ValueType area{"X0,Z0,X1,Z1", read_area};
const ValueType facing{"YAW|NAME", read_facing};
const ValueType duration{"SECONDS", [](const std::string& text) { return Json(read_duration(text).count()); }};

}  // namespace type
}  // namespace mocapd::ctl
