#include "importer/fbx_records.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>

#include <fmt/format.h>

#include "importer/complaints.hpp"
#include "support/import_protocol.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kBinaryVersionOffset = 23;
constexpr std::string_view kFooterMagic = "\xF8\x5A\x8C\x6A\xDE\xF5\xD9\x7E\xEC\xE9\x0C\xE3\x75\x8F\x29\x0B";
constexpr std::string_view kHeaderRecord = "FBXHeaderExtension";
constexpr std::string_view kKeptArray = "KeyAttrFlags";
constexpr std::int64_t kOldestVersion = 7100;
constexpr std::int64_t kFirstWideVersion = 7500;  ///< From here on, a binary record's sizes have 64 bits.
constexpr int kDeepestRecord = 64;

[[noreturn]] void refuse_as_cut() {
  throw Refusal("it is cut short, as a half-copied file is, so copy or export it again");
}

void check_version(std::int64_t version) {
  if (version >= kOldestVersion) return;
  throw Refusal(fmt::format("it is FBX {}.{}, which is too old, so export it as FBX 2011 (7.1) or later",
                            version / 1000, version % 1000 / 100));
}

void check_depth(int depth) {
  if (depth > kDeepestRecord) throw Refusal::damaged(fmt::format("records are over {} deep", kDeepestRecord));
}

class BinaryRecords {
 public:
  explicit BinaryRecords(std::string_view file) : file_(file) {}

  FbxRecord read() {
    if (file_.rfind(kFooterMagic) == std::string_view::npos) refuse_as_cut();
    take(kBinaryVersionOffset);
    version_ = take<std::uint32_t>();
    check_version(version_);
    FbxRecord root;
    while (read_child(root, 0)) {
    }
    return root;
  }

 private:
  [[noreturn]] void fail() const { throw Refusal::damaged(fmt::format("byte {} is out of place", at_)); }

  std::string_view take(std::uint64_t size) {
    if (size > file_.size() - at_) fail();
    at_ += size;
    return file_.substr(at_ - size, size);
  }

  template <class Number>
  Number take() {
    Number number{};
    std::memcpy(&number, take(sizeof number).data(), sizeof number);
    return number;
  }

  std::uint64_t take_size() { return version_ >= kFirstWideVersion ? take<std::uint64_t>() : take<std::uint32_t>(); }

  template <class Number>
  FbxValue take_number() {
    const auto number = take<Number>();
    FbxValue value{file_.substr(at_ - sizeof number, sizeof number), static_cast<double>(number)};
    if constexpr (std::is_integral_v<Number>) value.integer = number;
    return value;
  }

  /// False at the empty record that ends a list.
  bool read_child(FbxRecord& parent, int depth) {
    check_depth(depth);
    const std::uint64_t end = take_size();
    const std::uint64_t values = take_size();
    take_size();
    const std::string_view name = take(take<std::uint8_t>());
    if (end == 0) return false;
    FbxRecord& record = parent.children.emplace_back(FbxRecord{name});
    for (std::uint64_t n = 0; n < values; ++n) record.values.push_back(take_value(record));
    while (at_ < end && read_child(record, depth + 1)) {
    }
    if (at_ != end) fail();
    return true;
  }

  FbxValue take_value(FbxRecord& record) {
    switch (const char type = take<char>()) {
      case 'C':
        return take_number<std::uint8_t>();
      case 'Y':
        return take_number<std::int16_t>();
      case 'I':
        return take_number<std::int32_t>();
      case 'L':
        return take_number<std::int64_t>();
      case 'F':
        return take_number<float>();
      case 'D':
        return take_number<double>();
      case 'S':
      case 'R':
        return {take(take<std::uint32_t>())};
      default:
        if (std::string_view("bcilfd").find(type) == std::string_view::npos) fail();
        return take_array(record);
    }
  }

  FbxValue take_array(FbxRecord& record) {
    const FbxValue count = take_number<std::uint32_t>();
    const bool is_compressed = take<std::uint32_t>() != 0;
    auto size = take<std::uint32_t>();
    if (record.name == kKeptArray && !is_compressed) {
      FbxRecord& elements = record.children.emplace_back(FbxRecord{"a"});
      for (; size >= 4; size -= 4) elements.values.push_back(take_number<std::int32_t>());
    }
    take(size);
    return count;
  }

  std::string_view file_;
  std::size_t at_ = 0;
  std::uint32_t version_ = 0;
};

class TextRecords {
 public:
  /// A copy that sets its size first has zeros where the rest will be.
  explicit TextRecords(std::string_view file) : text_(file.substr(0, file.find('\0'))) {}

  FbxRecord read() {
    advance();
    if (!token_.empty() && !kHeaderRecord.starts_with(token_) && text_.find(kHeaderRecord) == std::string_view::npos) {
      throw Refusal("it is not an FBX file, so export it as FBX 2011 (7.1) or later");
    }
    FbxRecord root;
    while (!token_.empty()) {
      const FbxRecord& record = read_child(root, 0);
      if (record.name == kHeaderRecord && is_closed_) check_version(record.child("FBXVersion")[0].integer);
    }
    if (!is_closed_ || root.child("Connections").name.empty()) refuse_as_cut();
    return root;
  }

 private:
  static bool is_gap(char letter) { return static_cast<unsigned char>(letter) <= ' ' || letter == ','; }
  static bool ends_word(char letter) {
    return is_gap(letter) || letter == ':' || letter == '{' || letter == '}' || letter == ';';
  }

  /// The token is a brace, a string in quotes, a word, or a name with its colon. It is empty at the end.
  void advance() {
    while (at_ < text_.size() && (is_gap(text_[at_]) || text_[at_] == ';')) {
      at_ = text_[at_] == ';' ? std::min(text_.find_first_of("\r\n", at_), text_.size()) : at_ + 1;
    }
    const std::size_t start = at_;
    if (text_.substr(at_).starts_with('"')) {
      at_ = text_.find('"', at_ + 1);
      if (at_++ == std::string_view::npos) refuse_as_cut();
    } else {
      while (at_ < text_.size() && !ends_word(text_[at_])) ++at_;
      if (at_ < text_.size() && (at_ == start || text_[at_] == ':')) ++at_;
    }
    token_ = text_.substr(start, at_ - start);
  }

  FbxValue value() const {
    if (token_.starts_with('"')) return {token_.substr(1, token_.size() - 2)};
    FbxValue value{token_};
    const std::string_view digits = token_.substr(token_.starts_with('*') || token_.starts_with('+') ? 1 : 0);
    std::from_chars(digits.data(), digits.data() + digits.size(), value.number);
    std::from_chars(digits.data(), digits.data() + digits.size(), value.integer);
    return value;
  }

  const FbxRecord& read_child(FbxRecord& parent, int depth) {
    check_depth(depth);
    if (!token_.ends_with(':')) {
      if (at_ == text_.size()) refuse_as_cut();
      throw Refusal::damaged(fmt::format("line {} lacks a name", std::ranges::count(text_.substr(0, at_), '\n') + 1));
    }
    FbxRecord& record = parent.children.emplace_back(FbxRecord{token_.substr(0, token_.size() - 1)});
    const bool keeps_values = record.name != "a" || parent.name == kKeptArray;
    for (advance(); !token_.empty() && token_ != "{" && token_ != "}" && !token_.ends_with(':'); advance()) {
      if (keeps_values) record.values.push_back(value());
    }
    is_closed_ = false;
    if (token_ != "{") return record;
    for (advance(); token_ != "}";) read_child(record, depth + 1);
    is_closed_ = true;
    advance();
    return record;
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::string_view token_;
  bool is_closed_ = false;  ///< Whether the last record ended with a brace, as the last of a whole file does.
};

}  // namespace

const FbxRecord& FbxRecord::child(std::string_view child_name) const {
  static const FbxRecord none;
  const auto found = std::ranges::find(children, child_name, &FbxRecord::name);
  return found == children.end() ? none : *found;
}

bool is_binary_fbx(std::string_view file) {
  const std::string_view start = file.substr(0, kFbxMagic.size());
  return kFbxMagic.starts_with(start.substr(0, start.find('\0')));
}

FbxRecord read_fbx_records(std::string_view file) {
  return is_binary_fbx(file) ? BinaryRecords(file).read() : TextRecords(file).read();
}

}  // namespace mocapd
