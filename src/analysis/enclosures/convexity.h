// Where each activation, and its slope, is convex and where it is concave.
#pragma once

#include <array>

#include "analysis/enclosures/interval.h"
#include "base/activation.h"

namespace uat {

// The sign of f'' is bends[0] up to breaks[0], bends[1] up to breaks[1], and so on, until a break
// is infinite.
struct Convexity {
  std::array<double, 4> breaks = {kUnbounded};
  std::array<int, 4> bends{};
  Interval range = {-kUnbounded, kUnbounded};  // which not even rounding leaves
};

// For the sine, this holds only from z.low up to the third inflection after it.
Convexity ConvexityOf(Activation activation, Interval z);

// The same for the slope of an activation that has no kink in z.
Convexity SlopeConvexityOf(Activation activation, Interval z);

}  // namespace uat
