#include "tidy_json.hpp"

namespace mocapd::ctl {
namespace {

constexpr std::size_t columns = 120;

std::string key_of(const Json& parent, const std::string& key) {
  return parent.is_object() ? client::to_text(key) + ": " : "";
}

std::string one_line(const Json& value) {
  if (!value.is_structured()) {
    std::string text = client::to_text(value);
    if (value.is_number() && text.ends_with(".0")) text.resize(text.size() - 2);
    return text;
  }
  std::string text;
  for (const auto& entry : value.items()) {
    text.append(text.empty() ? "" : ", ").append(key_of(value, entry.key())).append(one_line(entry.value()));
  }
  return value.is_object() ? '{' + text + '}' : '[' + text + ']';
}

/// `lead` is what stands before it on its first line, after the indent.
std::string laid_out(const Json& value, const std::string& indent, const std::string& lead) {
  std::string line = indent + lead + one_line(value);
  if (!value.is_structured() || value.empty() || (line.size() < columns && !indent.empty())) return line;
  std::string text;
  for (const auto& entry : value.items()) {
    text.append(text.empty() ? "\n" : ",\n").append(laid_out(entry.value(), indent + "  ", key_of(value, entry.key())));
  }
  return indent + lead + (value.is_object() ? '{' : '[') + text + '\n' + indent + (value.is_object() ? '}' : ']');
}

}  // namespace

std::string tidy_text(const Json& value) { return laid_out(value, "", "") + '\n'; }

}  // namespace mocapd::ctl
