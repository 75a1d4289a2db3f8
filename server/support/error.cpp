#include "support/error.hpp"

#include <span>

#include "support/text.hpp"

namespace mocapd {
namespace {

/// Cuts the list short first, if it is too long.
InputError joined(std::vector<InputError>& errors) {
  if (errors.size() > InputErrors::kMostListed + 1) {
    const auto rest = errors.begin() + InputErrors::kMostListed;
    *rest = {Fault::Limit,
             "from here on, " + counted(errors.size() - InputErrors::kMostListed, "more error") + " follow",
             rest->path()};
    errors.erase(rest + 1, errors.end());
  }
  std::string reason = errors.front().reason();
  for (const InputError& error : std::span(errors).subspan(1)) reason.append("; also ").append(error.what());
  return {errors.front().fault(), reason, errors.front().path()};
}

}  // namespace

InputErrors::InputErrors(std::vector<InputError> errors) : InputError(joined(errors)), all_(std::move(errors)) {}

void throw_if_any(std::vector<InputError> errors) {
  if (errors.size() == 1) throw InputError(errors.front());
  if (!errors.empty()) throw InputErrors(std::move(errors));
}

}  // namespace mocapd
