// Lines that enclose an activation, or its slope, over an interval.
#pragma once

#include "analysis/enclosures/interval.h"
#include "base/activation.h"

namespace uat {

struct Line {
  double slope = 0;
  double intercept = 0;
};

// How far the second line is above the first, at z.
inline double Distance(Line from, Line to, double z) {
  return (to.slope - from.slope) * z + (to.intercept - from.intercept);
}

// The values and lines hold for the exact activation, and for what the kernels compute.
struct Relaxation {
  Interval values;
  Line below;
  Line above;
  double looseness = 0;  // between the lines at the middle, not counting allowances for rounding
};

Relaxation Relax(Activation activation, Interval z);

// A function is in `range`, and within `error` of the line. That is looser than two free lines, but
// takes a third of the time.
struct Band {
  Interval range;
  Line line;
  double error = 0;
  double looseness = 0;  // the part of the error that is not for rounding
};

Band LevelBand(Interval range, double looseness);

// Each holds for the exact activation, and for what the kernels compute. At a kink, the slope's
// band holds those on both sides. Its range keeps the sign of a monotone activation exactly.
Band ValueBand(Activation activation, Interval z);
Band SlopeBand(Activation activation, Interval z);

}  // namespace uat
