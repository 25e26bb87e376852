// Ranges of numbers, and the allowances that keep them true under rounding.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

namespace uat {

constexpr double kUnbounded = std::numeric_limits<double>::infinity();

// Twice the relative error of one operation. The spare half covers higher orders, and the rounding
// of the allowances themselves.
constexpr double kRounding = std::numeric_limits<double>::epsilon();

// More than one operation or activation loses by flushing to zero: 2^-1022, times an activation's
// constant of up to 2^128, with room to spare.
constexpr double kUnderflow = 0x1p-860;

struct Interval {
  double low = 0;
  double high = 0;

  double Width() const { return high - low; }
  double Middle() const { return low / 2 + high / 2; }
  double Magnitude() const { return std::max(std::abs(low), std::abs(high)); }

  Interval Widened(double margin) const { return {low - margin, high + margin}; }
  // Holds v·(1 ± share) for each of its values v, even if flushed to zero.
  Interval WidenedByShare(double share) const {
    return {low - share * std::abs(low) - kUnderflow, high + share * std::abs(high) + kUnderflow};
  }
  Interval Within(Interval other) const {
    return {std::max(low, other.low), std::min(high, other.high)};
  }
  Interval With(double value) const { return {std::min(low, value), std::max(high, value)}; }
  Interval Plus(Interval other) const { return {low + other.low, high + other.high}; }
  Interval Times(double factor) const {
    return {std::min(low * factor, high * factor), std::max(low * factor, high * factor)};
  }
  Interval Times(Interval factor) const {
    return Times(factor.low).With(low * factor.high).With(high * factor.high);
  }
};

inline double SumOfSizes(std::span<const double> values) {
  double sum = 0;
  for (const double value : values) sum += std::abs(value);
  return sum;
}

// A box, as a range for each input.
using Sides = std::vector<Interval>;

}  // namespace uat
