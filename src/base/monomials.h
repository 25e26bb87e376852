// Counting the terms of a polynomial.
#pragma once

#include <cstdint>

namespace uat {

// The monomials in this many inputs up to this total degree: (dimensions + degree) choose degree.
// It saturates far above any use.
inline int64_t Monomials(int64_t dimensions, int64_t degree) {
  constexpr int64_t kSaturated = int64_t{1} << 32;
  int64_t count = 1;
  for (int64_t power = 1; power <= degree && count < kSaturated; ++power) {
    count = count * (dimensions + power) / power;
  }
  return count;
}

}  // namespace uat
