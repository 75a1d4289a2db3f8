#include "json/document.hpp"

#include <algorithm>
#include <functional>
#include <set>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/text.hpp"
#include "trim.hpp"

namespace mocapd {
namespace {

/// Lets the parser's callbacks know how far it has read, which it does not tell them itself.
class WatchedIterator {
 public:
  // NOLINTBEGIN(readability-identifier-naming)
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;
  // NOLINTEND(readability-identifier-naming)

  WatchedIterator(const char* at, std::size_t* read) : at_(at), read_(read) {}

  reference operator*() const { return *at_; }
  bool operator==(const WatchedIterator& other) const { return at_ == other.at_; }
  WatchedIterator& operator++() {
    ++at_;
    ++*read_;
    return *this;
  }

 private:
  const char* at_;
  std::size_t* read_;
};

/// Walks a document, checks what the parser does not, and finds where a path is.
class Walker : public nlohmann::json_sax<Json> {
 public:
  Walker(const Source& source, std::string sought, std::size_t most_depth)
      : source_(source), sought_(std::move(sought)), most_depth_(most_depth) {}

  /// The offset of the deepest value on the way to the sought path.
  std::size_t walk() {
    const char* begin = source_.text.data();
    Json::sax_parse(WatchedIterator(begin, &read_), WatchedIterator(begin + source_.text.size(), &read_), this,
                    nlohmann::detail::input_format_t::json, true, true);
    return found_;
  }

  bool null() override { return value(); }
  bool boolean(bool) override { return value(); }
  bool number_integer(number_integer_t) override { return value(); }
  bool number_unsigned(number_unsigned_t) override { return value(); }
  bool number_float(number_float_t, const string_t&) override { return value(); }
  bool string(string_t&) override { return value(); }
  bool binary(binary_t&) override { return value(); }
  bool start_object(std::size_t) override { return open(false); }
  bool start_array(std::size_t) override { return open(true); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    if (!levels_.back().keys.insert(name).second) {
      fail(Fault::InvalidValue, here(), fmt::format("the key {} is given twice", in_quotes(name)));
    }
    enter(name);
    return true;
  }

  bool parse_error(std::size_t, const std::string& token, const nlohmann::detail::exception& error) override {
    // The library's own message starts with its error number and position, and may quote a very long token.
    std::string_view reason = error.what();
    for (const std::string_view lead : {"] ", " - "}) {
      if (const std::size_t at = reason.find(lead); at != std::string_view::npos) {
        reason.remove_prefix(at + lead.size());
      }
    }
    std::string message(reason.substr(0, std::min<std::size_t>(reason.find("; last read"), 200)));
    const std::string_view before = trim(source_.text.substr(0, here()));
    if (before.ends_with(',') && (token.ends_with('}') || token.ends_with(']'))) {
      fail(Fault::BadFile, before.size() - 1, "not valid JSON: a comma must be followed by another value");
    }
    if (reason.find("; last read") != std::string_view::npos) {
      message += ", at " + in_quotes(trim(token.substr(token.size() - std::min<std::size_t>(token.size(), 30))));
    }
    fail(Fault::BadFile, here(), "not valid JSON: " + message);
  }

 private:
  struct Level {
    bool is_array = false;
    std::size_t count = 0;
    std::optional<std::string> path;  ///< Kept only while it leads to the sought one.
    std::set<std::string> keys;
  };

  std::size_t here() const { return read_ > 0 ? read_ - 1 : 0; }

  [[noreturn]] void fail(Fault fault, std::size_t offset, const std::string& message) const {
    throw InputError(fault, fmt::format("{}: {}", source_.locate(offset), message));
  }

  void enter(const std::string& step) {
    current_.reset();
    if (!levels_.back().path) return;
    std::string path = join_path(*levels_.back().path, step);
    if (sought_ != path && !sought_.starts_with(path + '.') && !sought_.starts_with(path + '[')) return;
    found_ = here();
    current_ = std::move(path);
  }

  bool value() {
    if (!levels_.empty() && levels_.back().is_array) enter(index_path("", levels_.back().count++));
    return true;
  }

  bool open(bool is_array) {
    if (levels_.size() == most_depth_) {
      fail(Fault::Limit, here(), fmt::format("the JSON is nested deeper than the limit of {}", most_depth_));
    }
    value();
    levels_.push_back({is_array, 0, current_, {}});
    return true;
  }

  bool close() {
    levels_.pop_back();
    return true;
  }

  const Source& source_;
  std::string sought_;
  std::size_t most_depth_;
  std::size_t read_ = 0;
  std::size_t found_ = 0;
  std::vector<Level> levels_;
  std::optional<std::string> current_{""};
};

}  // namespace

Json parse_json(const Source& source, std::size_t most_depth) {
  Walker(source, "", most_depth).walk();
  return Json::parse(source.text, nullptr, true, true);
}

std::size_t line_of(const Source& source, const std::string& path) {
  return source.position_of(Walker(source, path, SIZE_MAX).walk()).line;
}

void with_json_file(const std::filesystem::path& path, std::size_t max_bytes,
                    const std::function<void(const Json& document, const Source& source)>& use,
                    std::size_t most_depth) {
  const TextFile file(path, max_bytes);
  const Source& source = file.source();
  const Json document = parse_json(source, most_depth);
  const auto located = [&](const InputError& error) {
    return InputError(error.fault(),
                      fmt::format("{}:{}: {}", source.name, line_of(source, error.path()), error.what()));
  };
  try {
    use(document, source);
  } catch (const InputErrors& several) {
    std::vector<InputError> errors;
    std::ranges::transform(several.all(), std::back_inserter(errors), located);
    throw InputErrors(std::move(errors));
  } catch (const InputError& error) {
    throw located(error);
  }
}

std::string to_text(const OrderedJson& value, int indent) {
  return value.dump(indent, ' ', false, OrderedJson::error_handler_t::replace);
}

}  // namespace mocapd
