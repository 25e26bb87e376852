// The lines that bound an activation, or its slope, over an interval.
//
// Any slope gives a true line, if its intercept is the extreme of f(z) - slope·z. Between its kinks
// and inflections an activation is convex or concave, so that extreme is at an end, or else under
// the tangents. Nothing here needs f to be monotone.
#pragma once

#include <array>

#include "analysis/enclosures/convexity.h"
#include "analysis/enclosures/line.h"
#include "base/activation.h"

namespace uat {

// The kernels are good to about 4 ULP, and err twice: here, and when the network is evaluated.
constexpr double kActivationError = 64 * kRounding;

// An activation, or its slope.
struct Curved {
  Activation activation;
  bool is_slope = false;
};

struct CurvePoint {
  double z;
  double value;
  double slope;
};

// A function over an interval, in arcs that each bend one way.
class Curve {
 public:
  // A search for an extreme stops when the gap between its two bounds has shrunk to `gap_left`
  // times the first one.
  Curve(Curved function, const Convexity& convexity, Interval z, double gap_left);

  // The range of f(z) - slope·z.
  Interval Heights(double slope) const;
  double ChordSlope() const;
  // The line above (side 1) or below (-1) that is closest at the middle, and so encloses the least
  // area.
  Line Closest(int side, double middle) const;

 private:
  struct Tilt;
  struct Peak;

  Peak Maximum(Tilt tilt) const;
  Peak Summit(Tilt tilt, CurvePoint left, CurvePoint right) const;

  Curved function_;
  double gap_left_;
  int arcs_ = 0;
  std::array<CurvePoint, 5> knots_;
  std::array<int, 4> bends_;
};

}  // namespace uat
