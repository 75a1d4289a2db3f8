#include "table.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "text.hpp"

namespace mocapd::ctl {
namespace {

/// In characters, not bytes.
std::size_t width(const std::string& text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

const Json& field(const Json& object, const std::string& key) {
  static const Json absent;
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

std::string cell(const Json& value) {
  if (value.is_null()) return "-";
  if (value.is_string()) return printable(value.get_ref<const std::string&>());
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  if (value.is_structured()) {
    std::string parts;
    for (const Json& part : value) parts += (parts.empty() ? "" : " ") + cell(part);
    return parts.empty() ? "-" : parts;
  }
  if (!value.is_number_float()) return printable(client::to_text(value));

  std::string number = fmt::format("{:.3f}", value.get<double>());
  number.erase(number.find_last_not_of('0') + 1);
  if (number.ends_with('.')) number.pop_back();
  return number == "-0" ? "0" : number;
}

std::string cell(const Json& object, const std::string& key) { return cell(field(object, key)); }

std::string aligned(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width(row[i]));
  }
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t i = 0; i + 1 < row.size(); ++i) text.append(row[i]).append(widths[i] - width(row[i]) + 2, ' ');
    text.append(row.back()).append("\n");
  }
  return text;
}

std::string table(const Json& objects, const Row& keys) {
  std::vector<Row> rows(1);
  for (const std::string& key : keys) rows.front().push_back(printable(key));
  for (const Json& object : objects) {
    Row& row = rows.emplace_back();
    for (const std::string& key : keys) row.push_back(cell(object, key));
  }
  return aligned(rows);
}

}  // namespace mocapd::ctl
