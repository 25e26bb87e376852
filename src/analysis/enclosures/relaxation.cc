#include "analysis/enclosures/relaxation.h"

#include "analysis/enclosures/convexity.h"
#include "analysis/enclosures/curve.h"

namespace uat {
namespace {

// How far a Curve narrows the gap in its searches. A band is made for each of many more boxes, so
// there speed is worth more than tightness.
constexpr double kGapLeft = 0.01;
constexpr double kGapLeftInBand = 0.1;

// The sine gets level lines over an interval that could hold three inflections, which are π apart,
// or so far out that rounding blurs them.
constexpr double kWidestSineInterval = 6;
constexpr double kLargestSineArgument = 1e12;

constexpr Interval kSineRange = {-1 - kActivationError, 1 + kActivationError};

bool IsWideSine(Activation activation, Interval z) {
  return activation.kind == Activation::kSin &&
         (z.Width() > kWidestSineInterval || z.Magnitude() > kLargestSineArgument);
}

// The kernels' error besides that which is relative to their result. The sine's is relative to its
// argument, and the slopes that cross zero are differences of numbers near 1.
double AbsoluteError(Curved function, Interval z) {
  using enum Activation::Kind;
  const Activation::Kind kind = function.activation.kind;
  const bool cancels = function.is_slope && (kind == kSilu || kind == kGelu || kind == kSin);
  return kActivationError * ((kind == kSin ? z.Magnitude() : 0) + (cancels ? 1 : 0));
}

Interval RangeOf(Curved function, const Convexity& convexity, Interval heights, Interval z) {
  return heights.WidenedByShare(kActivationError)
      .Widened(AbsoluteError(function, z))
      .Within(function.activation.kind == Activation::kSin ? kSineRange : convexity.range);
}

// How far a line of this slope is moved for rounding.
double Allowance(Curved function, Interval range, double slope, Interval z) {
  return kActivationError * (range.Magnitude() + std::abs(slope) * z.Magnitude()) +
         AbsoluteError(function, z) + kUnderflow * (1 + z.Width());
}

// Along the chord, unless a level band is narrower.
Band BandOf(Curved function, const Convexity& convexity, Interval z) {
  if (IsWideSine(function.activation, z)) return LevelBand(kSineRange, 1);
  const Curve curve(function, convexity, z, kGapLeftInBand);
  const Interval level = curve.Heights(0);
  const Interval range = RangeOf(function, convexity, level, z);
  const double slope = curve.ChordSlope();
  const Interval heights = std::isfinite(slope) ? curve.Heights(slope) : level;
  if (!(heights.Width() < level.Width())) return LevelBand(range, level.Width() / 2);
  const double looseness = heights.Width() / 2;
  return {range,
          {slope, heights.Middle()},
          looseness + Allowance(function, range, slope, z),
          looseness};
}

}  // namespace

Relaxation Relax(Activation activation, Interval z) {
  if (activation.kind == Activation::kIdentity) return {z, {1, 0}, {1, 0}};
  if (IsWideSine(activation, z)) return {kSineRange, {0, kSineRange.low}, {0, kSineRange.high}, 2};
  const Curved function{activation};
  const Convexity convexity = ConvexityOf(activation, z);
  const Curve curve(function, convexity, z, kGapLeft);
  const Interval values = RangeOf(function, convexity, curve.Heights(0), z);
  Line below = curve.Closest(-1, z.Middle());
  Line above = curve.Closest(1, z.Middle());
  const double looseness = Distance(below, above, z.Middle());
  below.intercept -= Allowance(function, values, below.slope, z);
  above.intercept += Allowance(function, values, above.slope, z);
  return {values, below, above, std::max(looseness, 0.0)};
}

Band LevelBand(Interval range, double looseness) {
  const double error = range.Width() / 2 + kRounding * range.Magnitude();
  return {range, {0, range.Middle()}, error + kUnderflow, looseness};
}

Band ValueBand(Activation activation, Interval z) {
  if (activation.kind == Activation::kIdentity) return {z, {1, 0}};
  if (activation.IsPiecewiseLinear() && (z.low > 0 || z.high < 0)) {
    const double slope = z.low > 0                              ? 1
                         : activation.kind == Activation::kRelu ? 0
                                                                : activation.constant;
    const Interval range = z.Times(slope).WidenedByShare(kRounding);
    return {range, {slope, 0}, kRounding * range.Magnitude() + kUnderflow};
  }
  return BandOf({activation}, ConvexityOf(activation, z), z);
}

Band SlopeBand(Activation activation, Interval z) {
  using enum Activation::Kind;
  const bool elu = activation.kind == kElu;
  if (activation.kind == kIdentity || (z.low > 0 && (elu || activation.IsPiecewiseLinear()))) {
    return LevelBand({1, 1}, 0);
  }
  const bool jumps = activation.IsPiecewiseLinear() || (elu && activation.constant != 1);
  const auto smooth = [&](Interval part) {
    return BandOf({activation, true}, SlopeConvexityOf(activation, part), part);
  };
  if (!jumps || (elu && z.high < 0)) return smooth(z);
  const double leak = activation.kind == kRelu ? 0 : activation.constant;
  const Interval left = elu ? smooth({z.low, 0}).range : Interval{leak, leak};
  const Interval range = z.high < 0 ? left : left.With(1);
  return LevelBand(range, range.Width() / 2);
}

}  // namespace uat
