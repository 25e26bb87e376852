// Lines that enclose an activation, or its slope, over an interval, with allowances for rounding.
#pragma once

#include "analysis/enclosures/interval.h"
#include "analysis/enclosures/line.h"
#include "base/activation.h"

namespace uat {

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
