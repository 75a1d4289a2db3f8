#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "stage/json_field.hpp"
#include "stage/stage.hpp"

namespace mocapd {

class Broadcaster;

/// What the methods of one connection work on.
struct Session {
  Stage& stage;
  Broadcaster& broadcaster;
  std::optional<std::string> token;  ///< The one that the connection has to give, if any.
  bool has_given_token = false;
};

/// A refusal that is not about the value of one parameter.
class MethodError : public std::runtime_error {
 public:
  static MethodError unauthorized(const std::string& message) { return {-32002, "unauthorized", message}; }
  static MethodError stale(std::uint64_t wanted, std::uint64_t current);

  MethodError(int error_code, std::string_view error_kind, const std::string& message)
      : std::runtime_error(message), code(error_code), kind(error_kind) {}

  int code;
  std::string_view kind;
  std::optional<std::uint64_t> revision;
};

struct Method {
  std::string_view name;
  std::vector<std::string_view> parameters;

  /// Changes nothing if it throws.
  OrderedJson (*run)(Session& session, const Field& parameters);

  bool needs_token = true;
};

/// The one table that dispatch and validation work from.
std::span<const Method> methods();

}  // namespace mocapd
