#pragma once

#include <span>

namespace mocapd {

/// Solves the normal equations of a smooth curve, in which each unknown meets only its two neighbours on each side.
/// `next` is the band beside the diagonal, and the one beyond that is all ones.
///
/// The unknowns from `first` to `last` are left in `right`. All three are spoilt, and need two entries after `last`.
template <class Real, class Value>
void solve_banded(std::span<Real> diagonal, std::span<Real> next, std::span<Value> right, std::size_t first,
                  std::size_t last) {
  for (std::size_t k = first; k <= last; ++k) {
    const Real pivot = diagonal[k] = 1 / diagonal[k];
    const Real of_next = next[k] * pivot;
    diagonal[k + 1] -= of_next * next[k];
    next[k + 1] -= of_next;
    diagonal[k + 2] -= pivot;
    right[k + 1] -= of_next * right[k];
    right[k + 2] -= pivot * right[k];
  }
  right[last + 1] = right[last + 2] = Value(0);
  for (std::size_t k = last + 1; k-- > first;) {
    right[k] = (right[k] - next[k] * right[k + 1] - right[k + 2]) * diagonal[k];
  }
}

}  // namespace mocapd
