// Any slope gives a true line, if its intercept is the extreme of f(z) - slope·z. Between its kinks
// and inflections an activation is convex or concave, so that extreme is at an end, or else under
// the tangents. Nothing here needs f to be monotone.
#include "analysis/enclosures/relaxation.h"

#include <array>
#include <numbers>

#include "kernels/simd.h"

namespace uat {
namespace {

// The kernels are good to about 4 ULP, and err twice: here, and when the network is evaluated.
constexpr double kActivationError = 64 * kRounding;

// The search for a peak stops when it has removed all but this share of the first doubt.
// A band is made for each of many more boxes, and does better with less care.
constexpr double kDoubtLeft = 0.01;
constexpr double kDoubtLeftInBand = 0.1;
constexpr int kMostTangents = 12;

// More rounds hardly move a line.
constexpr int kMostSlopes = 3;

// The root of z·tanh(z/2) = 2.
constexpr double kSiluInflection = 2.3993572805154675;

// Where a slope has its inflections. For the sigmoid that is log(2 + √3), and for SiLU the root of
// z·(3t² - 1) = 6t with t = tanh(z/2).
constexpr double kSigmoidSlopeInflection = 1.3169578969248166;
constexpr double kSiluSlopeInflection = 3.435840993535111;

// The sine gets level lines over an interval that could hold three inflections, which are π apart,
// or so far out that rounding blurs them.
constexpr double kWidestSineInterval = 6;
constexpr double kLargestSineArgument = 1e12;

// The sign of f'' is bends[0] up to breaks[0], bends[1] up to breaks[1], and so on, until a break
// is infinite.
struct Convexity {
  std::array<double, 4> breaks = {kUnbounded};
  std::array<int, 4> bends{};
  Interval range = {-kUnbounded, kUnbounded};  // which not even rounding leaves
};

// The sine is concave before an odd multiple of π, and convex before an even one.
Convexity SineConvexityFrom(double low) {
  const double multiple = std::floor(low / std::numbers::pi) + 1;
  const int bend = std::fmod(multiple, 2) == 0 ? 1 : -1;
  return {{multiple * std::numbers::pi, (multiple + 1) * std::numbers::pi, kUnbounded},
          {bend, -bend, bend}};
}

Convexity ConvexityOf(Activation activation, Interval z) {
  using enum Activation::Kind;
  switch (activation.kind) {
    case kIdentity:
      break;
    case kSigmoid:
      return {{0, kUnbounded}, {1, -1}, {0, 1}};
    case kTanh:
      return {{0, kUnbounded}, {1, -1}, {-1, 1}};
    case kRelu:
      return {{0, kUnbounded}, {}, {0, kUnbounded}};
    case kLeakyRelu:
      return {{0, kUnbounded}};
    case kElu:  // the kernel's slope at 0 is that of the curved side
      return {{0, kUnbounded}, {activation.constant < 0 ? -1 : 1, 0}};
    case kSoftplus:
      return {{kUnbounded}, {1}, {0, kUnbounded}};
    case kSilu:
      return {{-kSiluInflection, kSiluInflection, kUnbounded}, {-1, 1, -1}};
    case kGelu:
      return {{-std::numbers::sqrt2, std::numbers::sqrt2, kUnbounded}, {-1, 1, -1}};
    case kSin:
      return SineConvexityFrom(z.low);
  }
  return {};
}

// The same for the slope of an activation that has no kink in z.
Convexity SlopeConvexityOf(Activation activation, Interval z) {
  using enum Activation::Kind;
  constexpr Interval kPositive = {0, kUnbounded};
  switch (activation.kind) {
    case kIdentity:
    case kRelu:
    case kLeakyRelu:
      break;
    case kSigmoid:
      return {
          {-kSigmoidSlopeInflection, kSigmoidSlopeInflection, kUnbounded}, {1, -1, 1}, kPositive};
    case kTanh:
      return {{-kSigmoidSlopeInflection / 2, kSigmoidSlopeInflection / 2, kUnbounded},
              {1, -1, 1},
              kPositive};
    case kElu:
      if (activation.constant < 0) return {{0, kUnbounded}, {-1, 0}};
      return {{0, kUnbounded}, {1, 0}, kPositive};
    case kSoftplus:
      return {{0, kUnbounded}, {1, -1}, kPositive};
    case kSilu:
      return {{-kSiluSlopeInflection, 0, kSiluSlopeInflection, kUnbounded}, {-1, 1, -1, 1}};
    case kGelu:
      return {{-2, 0, 2, kUnbounded}, {-1, 1, -1, 1}};
    case kSin: {
      Convexity convexity = SineConvexityFrom(z.low + std::numbers::pi / 2);
      for (double& place : convexity.breaks) place -= std::numbers::pi / 2;
      return convexity;
    }
  }
  return {};
}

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

CurvePoint PointAt(Curved function, double z) {
  constexpr int64_t kLine = PaddedStride<double>(1);
  alignas(kAlignmentBytes) static constexpr std::array<double, kLine> kNoBias{};
  alignas(kAlignmentBytes) std::array<double, kLine> values{z};
  alignas(kAlignmentBytes) std::array<double, kLine> slopes;
  alignas(kAlignmentBytes) std::array<double, kLine> curvatures;
  Simd<double>().activate(function.activation, {kNoBias.data()}, {values.data(), 1, 1, kLine},
                          slopes.data(), function.is_slope ? curvatures.data() : nullptr);
  if (function.is_slope) return {z, slopes[0], curvatures[0]};
  return {z, values[0], slopes[0]};
}

// g(z) = side·(f(z) - slope·z), whose maximum places a line above f (side 1) or below it (-1).
struct Tilt {
  int side;
  double slope;

  double Height(const CurvePoint& point) const { return side * (point.value - slope * point.z); }
  double Rise(const CurvePoint& point) const { return side * (point.slope - slope); }
  // g's tangent at the point, taken to z and rounded up.
  double Tangent(const CurvePoint& point, double z) const {
    const double size = std::abs(point.value) + std::abs(point.slope * (z - point.z));
    return Height(point) + Rise(point) * (z - point.z) + kActivationError * size;
  }
};

struct Peak {
  double ceiling;    // g is nowhere higher
  CurvePoint point;  // the highest that was seen
};

// A function over an interval, in arcs that each bend one way.
class Curve {
 public:
  Curve(Curved function, const Convexity& convexity, Interval z, double doubt_left)
      : function_(function), doubt_left_(doubt_left) {
    knots_[0] = PointAt(function, z.low);
    for (size_t arc = 0;; ++arc) {
      const double end = convexity.breaks[arc];
      if (end <= z.low) continue;
      bends_[arcs_++] = convexity.bends[arc];
      knots_[arcs_] = PointAt(function, std::min(end, z.high));
      if (end >= z.high) break;
    }
  }

  Peak Maximum(Tilt tilt) const {
    Peak peak{tilt.Height(knots_[0]), knots_[0]};
    for (int arc = 0; arc < arcs_; ++arc) {
      const CurvePoint& left = knots_[arc];
      const CurvePoint& right = knots_[arc + 1];
      const bool inside =
          tilt.side * bends_[arc] < 0 && tilt.Rise(left) > 0 && tilt.Rise(right) < 0;
      const Peak next = inside ? Summit(tilt, left, right) : Peak{tilt.Height(right), right};
      peak.ceiling = std::max(peak.ceiling, next.ceiling);
      if (tilt.Height(next.point) > tilt.Height(peak.point)) peak.point = next.point;
    }
    return peak;
  }

  // The range of f(z) - slope·z.
  Interval Heights(double slope) const {
    return {-Maximum({-1, slope}).ceiling, Maximum({1, slope}).ceiling};
  }

  double ChordSlope() const {
    return (knots_[arcs_].value - knots_[0].value) / (knots_[arcs_].z - knots_[0].z);
  }

  // The line on one side that is closest at the middle, and so encloses the least area. It starts
  // as the chord, and then swaps an end for the point that stuck out most.
  Line Closest(int side, double middle) const {
    CurvePoint left = knots_[0];
    CurvePoint right = knots_[arcs_];
    Line best{0, side * kUnbounded};
    for (int round = 0; round < kMostSlopes; ++round) {
      const double chord = (right.value - left.value) / (right.z - left.z);
      const double slope = std::isfinite(chord) ? chord : 0;
      const Peak peak = Maximum({side, slope});
      const Line line{slope, side * peak.ceiling};
      if (side * Distance(best, line, middle) < 0) best = line;
      if (arcs_ == 1 || peak.point.z == left.z || peak.point.z == right.z) break;
      (peak.point.z < middle ? left : right) = peak.point;
    }
    return best;
  }

 private:
  // The maximum of a concave g that rises at `left` and falls at `right`. For any z between, g is
  // under the higher of their two tangents there; the best z is where those cross.
  Peak Summit(Tilt tilt, CurvePoint left, CurvePoint right) const {
    double enough = 0;
    for (int tangents = 0;; ++tangents) {
      const double run =
          (tilt.Height(right) - tilt.Height(left) - tilt.Rise(right) * (right.z - left.z)) /
          (tilt.Rise(left) - tilt.Rise(right));
      const double z = run > 0 ? std::min(left.z + run, right.z) : left.z;
      const Peak peak{std::max(tilt.Tangent(left, z), tilt.Tangent(right, z)),
                      tilt.Height(left) > tilt.Height(right) ? left : right};
      const double doubt = peak.ceiling - tilt.Height(peak.point);
      if (tangents == 0) enough = doubt_left_ * doubt;
      if (doubt <= enough || tangents == kMostTangents || z == left.z || z == right.z) return peak;
      const CurvePoint point = PointAt(function_, z);
      (tilt.Rise(point) > 0 ? left : right) = point;
    }
  }

  Curved function_;
  double doubt_left_;
  int arcs_ = 0;
  std::array<CurvePoint, 5> knots_;
  std::array<int, 4> bends_;
};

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
  const Curve curve(function, convexity, z, kDoubtLeftInBand);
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
  const Curve curve(function, convexity, z, kDoubtLeft);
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
