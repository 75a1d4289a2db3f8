#include "json/field.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "support/base64.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kLongestKeyInPath = 200;

std::string describe(const Json& value) {
  if (value.is_object()) return "an object";
  if (value.is_array()) return "a list";
  return value.is_string() ? "the text " + in_quotes(value.get_ref<const std::string&>()) : value.dump();
}

std::vector<std::string> strings_of(std::span<const std::string_view> views) { return {views.begin(), views.end()}; }

}  // namespace

Field::operator bool() const { return value_ != nullptr && !value_->is_null(); }
bool Field::is_number() const { return value_ != nullptr && value_->is_number(); }
bool Field::is_text() const { return value_ != nullptr && value_->is_string(); }

const Field& Field::allow(std::span<const std::string_view> keys, std::span<const std::string_view> ignored) const {
  if (!*this) return *this;
  if (!value_->is_object()) fail_expecting("an object");
  for (auto member = value_->begin(); member != value_->end(); ++member) {
    if (std::ranges::find(keys, member.key()) != keys.end()) continue;
    if (std::ranges::find(ignored, member.key()) != ignored.end()) {
      if (context_ != nullptr && context_->note_ignored) {
        context_->note_ignored(join_path(path_, member.key()), member.key());
      }
      continue;
    }
    throw InputError(
        Fault::UnknownKey,
        "unknown key; " + (keys.empty() ? "none is taken here" : suggestion(member.key(), strings_of(keys))),
        join_path(path_, member.key().substr(0, kLongestKeyInPath)));
  }
  return *this;
}

Field Field::operator[](std::string_view key) const {
  const std::string name(key);
  const bool present = value_ != nullptr && value_->is_object() && value_->contains(name);
  return {present ? &value_->at(name) : nullptr, join_path(path_, name), context_};
}

std::vector<Field> Field::elements(std::size_t limit) const {
  if (!*this) return {};
  if (!value_->is_array()) fail_expecting("a list");
  if (value_->size() > limit) {
    fail(fmt::format("has {} entries, and the limit is {}", value_->size(), limit), Fault::Limit);
  }
  std::vector<Field> all;
  for (const Json& element : *value_) all.push_back({&element, index_path(path_, all.size()), context_});
  return all;
}

std::vector<std::pair<std::string, Field>> Field::members() const {
  if (!*this) return {};
  if (!value_->is_object()) fail_expecting("an object");
  std::vector<std::pair<std::string, Field>> all;
  for (auto member = value_->begin(); member != value_->end(); ++member) {
    all.emplace_back(member.key(), (*this)[member.key()]);
  }
  return all;
}

bool Field::boolean() const {
  if (value_ == nullptr || !value_->is_boolean()) fail_expecting("true or false");
  return value_->get<bool>();
}

std::string Field::text() const {
  if (!is_text()) fail_expecting("text");
  return value_->get<std::string>();
}

std::string Field::name() const {
  std::string name = text();
  if (name.empty() || name.size() > kLongestName || printable(name) != name) {
    fail(fmt::format("expected a name of 1 to {} bytes with no control characters, but found {}", kLongestName,
                     in_quotes(name)));
  }
  return name;
}

std::string Field::base64() const {
  std::optional<std::string> bytes = decode_base64(text());
  if (!bytes) fail_expecting("base64 with padding");
  return std::move(*bytes);
}

std::filesystem::path Field::file_path() const {
  assert(context_ != nullptr);
  std::string given = text();
  // A file that was written on Windows has backslashes.
  if (std::error_code ignored; !std::filesystem::exists(context_->folder / given, ignored)) {
    std::ranges::replace(given, '\\', '/');
  }
  return context_->folder / (given.empty() ? "." : given);
}

double Field::number(double least, double most) const {
  if (!is_number()) fail_expecting("a number");
  const auto value = value_->get<double>();
  if (value < least || value > most) {
    fail_expecting(fmt::format("a number from {} to {}", least, most), Fault::OutOfRange);
  }
  return value;
}

std::uint64_t Field::whole_number(std::uint64_t least, std::uint64_t most) const {
  const double value = is_number() ? value_->get<double>() : 0.5;
  if (value != std::floor(value) || value < static_cast<double>(least) || value > static_cast<double>(most)) {
    fail_expecting(fmt::format("a whole number from {} to {}", least, most),
                   value != std::floor(value) ? Fault::InvalidValue : Fault::OutOfRange);
  }
  return static_cast<std::uint64_t>(value);
}

std::size_t Field::choice(std::span<const std::string_view> names) const {
  const auto found = is_text() ? std::ranges::find(names, text()) : names.end();
  if (found == names.end()) fail_expecting("one of " + list_of(strings_of(names)));
  return static_cast<std::size_t>(found - names.begin());
}

bool Field::read_apart(const std::function<void()>& read) const {
  try {
    read();
    return true;
  } catch (const InputError& error) {
    if (context_ == nullptr || context_->errors == nullptr) throw;
    context_->errors->push_back(error);
    return false;
  }
}

void Field::fail(const std::string& reason, Fault fault) const { throw InputError(fault, reason, path_); }

void Field::fail_expecting(const std::string& what, Fault fault) const {
  fail(value_ ? fmt::format("expected {}, but found {}", what, describe(*value_)) : "is missing; expected " + what,
       fault);
}

}  // namespace mocapd
