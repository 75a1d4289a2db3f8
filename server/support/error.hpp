#pragma once

// The error policy: bad input throws InputError, a failing system throws std::runtime_error, and a bug asserts.

#include <array>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace mocapd {

/// What is wrong with some input. The control port publishes these as `data.kind`.
enum class Fault {
  InvalidValue,
  UnknownKey,
  OutOfRange,
  UnknownCharacter,
  UnknownClip,
  BadFile,
  RigMismatch,
  Limit,
  UnknownItem,
  NotFound,
  Conflict,
  NotConfigured,
  StaleRevision,
};

inline std::string_view kind_of(Fault fault) {
  constexpr std::array kKinds = {"invalid_value", "unknown_key", "out_of_range", "unknown_character",
                                 "unknown_clip",  "bad_file",    "rig_mismatch", "limit",
                                 "unknown_item",  "not_found",   "conflict",     "not_configured",
                                 "stale_revision"};
  return kKinds.at(static_cast<std::size_t>(fault));
}

/// A file that cannot be written.
class StorageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Input that is refused, with a message for the person who wrote it.
class InputError : public std::runtime_error {
 public:
  /// `path` names the field at fault, such as `items[2].out`.
  InputError(Fault fault, const std::string& reason, std::string path = {})
      : std::runtime_error(path.empty() ? reason : path + ": " + reason),
        fault_(fault),
        reason_(reason),
        path_(std::move(path)) {}

  Fault fault() const { return fault_; }
  const std::string& reason() const { return reason_; }
  const std::string& path() const { return path_; }

  std::optional<std::uint64_t> current_revision;  ///< For Fault::StaleRevision.

 private:
  Fault fault_;
  std::string reason_;
  std::string path_;
};

/// Several refusals of one input. As an InputError it is the first, with the others after its reason.
class InputErrors : public InputError {
 public:
  static constexpr std::size_t kMostListed = 100;

  explicit InputErrors(std::vector<InputError> errors);

  /// If there were too many, the last says how many are left out.
  const std::vector<InputError>& all() const { return all_; }

 private:
  std::vector<InputError> all_;
};

/// Throws the only one as it is, or several as InputErrors.
void throw_if_any(std::vector<InputError> errors);

inline std::string join_path(const std::string& parent, const std::string& child) {
  if (parent.empty() || child.empty() || child.front() == '[') return parent + child;
  return parent + "." + child;
}

inline std::string index_path(const std::string& list, std::size_t index) {
  return list + "[" + std::to_string(index) + "]";
}

/// The same error, with `parent` in front of its path.
inline InputError moved_under(const std::string& parent, const InputError& error) {
  InputError moved(error.fault(), error.reason(), join_path(parent, error.path()));
  moved.current_revision = error.current_revision;
  return moved;
}

/// Runs `action`, and puts `parent` in front of the path of any InputError that it throws.
template <class Action>
decltype(auto) under_path(const std::string& parent, Action&& action) {
  try {
    return std::forward<Action>(action)();
  } catch (const InputError& error) {
    throw moved_under(parent, error);
  }
}

/// The same for an element of a list. The path is spelled out only if it is needed, so this suits a long loop.
template <class Action>
decltype(auto) under_index(const char* list, std::size_t index, Action&& action) {
  try {
    return std::forward<Action>(action)();
  } catch (const InputError& error) {
    throw moved_under(index_path(list, index), error);
  }
}

}  // namespace mocapd
