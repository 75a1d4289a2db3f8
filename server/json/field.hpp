#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "json/document.hpp"
#include "support/error.hpp"

namespace mocapd {

/// The largest whole number that every reader of JSON keeps exactly.
inline constexpr std::uint64_t kMostExactInteger = std::uint64_t{1} << 53U;

/// What a document that is a file has around it.
struct DocumentContext {
  std::filesystem::path folder;  ///< Its paths are relative to this.
  /// Is told of each key that is accepted but has no effect. It may be empty.
  std::function<void(const std::string& path, std::string_view key)> note_ignored;
  /// Gathers the faults that need not stop the reading, so that one run can report them all. It may be null.
  std::vector<InputError>* errors = nullptr;
};

/// A place in a JSON document, which may be empty. Whatever is wrong there throws InputError with its path.
class Field {
 public:
  /// The document and the context must outlive every field that is taken from them.
  explicit Field(const Json& document, const DocumentContext* context = nullptr)
      : value_(&document), context_(context) {}

  const std::string& path() const { return path_; }

  /// False if the key is absent or null.
  explicit operator bool() const;
  bool is_number() const;
  bool is_text() const;

  /// True for a key that is there even if it is null.
  bool is_given() const { return value_ != nullptr; }

  /// The field must be there.
  const Json& json() const { return *value_; }

  /// Checks that this is absent, or an object with no other keys than these.
  /// Those in `ignored` are let through too, but are never suggested.
  const Field& allow(std::span<const std::string_view> keys, std::span<const std::string_view> ignored = {}) const;
  const Field& allow(std::initializer_list<std::string_view> keys) const { return allow({keys.begin(), keys.size()}); }

  Field operator[](std::string_view key) const;

  // These two give nothing for an absent field.
  std::vector<Field> elements(std::size_t limit) const;
  std::vector<std::pair<std::string, Field>> members() const;

  // These need the field to be there.
  bool boolean() const;
  std::string text() const;
  double number(double least, double most) const;
  std::uint64_t whole_number(std::uint64_t least, std::uint64_t most) const;

  /// Text that travels on the wire and into logs, and so is short and has no control characters.
  std::string name() const;
  /// The bytes that the text holds in base64.
  std::string base64() const;
  /// From the folder of the document.
  std::filesystem::path file_path() const;

  /// The index of the name that the field holds.
  std::size_t choice(std::span<const std::string_view> names) const;

  /// Stores the value in `target` if the field is there, and otherwise leaves the default.
  template <class Target>
  void read_number(Target& target, double least, double most) const {
    if (*this) target = number(least, most);
  }
  template <class Target>
  void read_whole_number(Target& target, std::uint64_t least, std::uint64_t most) const {
    if (*this) target = static_cast<Target>(whole_number(least, most));
  }
  void read_seconds(std::optional<std::chrono::duration<double>>& target, double least, double most) const {
    if (*this) target.emplace(number(least, most));
  }
  template <class Target>
  void read_choice(Target& target, std::span<const std::string_view> names) const {
    if (*this) target = static_cast<Target>(choice(names));
  }
  template <class Target>
  void read_boolean(Target& target) const {
    if (*this) target = boolean();
  }

  /// Runs `read`. If the document's errors are being gathered, one that it throws is added to them, and this is false.
  bool read_apart(const std::function<void()>& read) const;

  [[noreturn]] void fail(const std::string& reason, Fault fault = Fault::InvalidValue) const;
  [[noreturn]] void fail_expecting(const std::string& what, Fault fault = Fault::InvalidValue) const;

 private:
  Field(const Json* value, std::string path, const DocumentContext* context)
      : value_(value), path_(std::move(path)), context_(context) {}

  const Json* value_;
  std::string path_;
  const DocumentContext* context_;
};

}  // namespace mocapd
