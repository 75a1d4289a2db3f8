#include "importer/fbx_edits.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "importer/complaints.hpp"

namespace mocapd {
namespace {

constexpr char kLabelMark = '#';

}  // namespace

void FbxEdits::hide(std::string_view name) {
  if (!name.empty()) replace(name.substr(0, 1), "_");
}

void FbxEdits::label(const FbxValue& name, std::size_t number) {
  std::string text = kLabelMark + std::to_string(number);
  // A whole name ends with its class, so it always has room.
  if (name.bytes.data() == nullptr || (is_binary_ && name.bytes.size() < text.size())) {
    throw Refusal::damaged("an object has no name");
  }
  if (is_binary_) text.resize(name.bytes.size(), '_');
  replace(name.bytes, std::move(text));
}

void FbxEdits::set(const FbxValue& value, std::int64_t integer) {
  if (value.bytes.empty()) return;
  if (!is_binary_) return replace(value.bytes, std::to_string(integer));
  std::string bytes(value.bytes);
  std::memcpy(bytes.data(), &integer, std::min(bytes.size(), sizeof integer));
  replace(value.bytes, std::move(bytes));
}

void FbxEdits::replace(std::string_view part, std::string bytes) {
  edits_[static_cast<std::size_t>(part.data() - file_.data())] = {part.size(), std::move(bytes)};
}

std::string FbxEdits::edited_file() const {
  std::size_t size = file_.size();
  for (const auto& [offset, edit] : edits_) size += edit.bytes.size();
  std::string result;
  result.reserve(size);
  std::size_t copied = 0;
  for (const auto& [offset, edit] : edits_) {
    result.append(file_.substr(copied, offset - copied)).append(edit.bytes);
    copied = offset + edit.size;
  }
  result.append(file_.substr(copied));
  return result;
}

std::optional<std::size_t> label_in(std::string_view name) {
  std::size_t number = 0;
  if (!name.starts_with(kLabelMark)) return std::nullopt;
  if (std::from_chars(name.data() + 1, name.data() + name.size(), number).ec != std::errc()) return std::nullopt;
  return number;
}

}  // namespace mocapd
