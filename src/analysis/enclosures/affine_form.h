// A quantity over a box, as a plane with an error: affine arithmetic (Comba and Stolfi, 1993), or a
// Taylor model of the first order.
//
// Plain intervals forget that two quantities rise and fall together, so their excess shrinks only
// with the box's size. The plane keeps that, and the excess shrinks with the square. An interval is
// carried too, as it is the tighter one over a large box. Every result allows for its own rounding.
#pragma once

#include <vector>

#include "analysis/enclosures/interval.h"
#include "analysis/enclosures/relaxation.h"

namespace uat {

// Within `error` of middle + rises·s, in the box's own coordinates (see plane.h), and in `range`.
struct AffineForm {
  double middle = 0;
  std::vector<double> rises;
  double error = 0;
  Interval range;
  // Each input's part in the error, which says what side of the box is worth halving. The rest of
  // the error is rounding, which no smaller box would remove.
  std::vector<double> blame;
};

// A quantity that may be any number in the range, anywhere in the box.
AffineForm LevelForm(Interval range, int64_t inputs);
// A quantity that runs from `first` to `last` along one input, give or take the slack.
AffineForm RampForm(double first, double last, double slack, int64_t input, int64_t inputs);

// Narrows the range to what the plane allows. A form that is not finite becomes any number at all.
AffineForm Tightened(AffineForm form);

// factor·form + shift, where each of the two numbers may be off by a few roundings.
AffineForm Rescaled(AffineForm form, double factor, double shift = 0);
// A function of the form, given its band over the form's range.
AffineForm ThroughBand(AffineForm form, const Band& band);
AffineForm ExponentialOf(AffineForm form);
AffineForm ProductOf(const AffineForm& left, const AffineForm& right);

}  // namespace uat
