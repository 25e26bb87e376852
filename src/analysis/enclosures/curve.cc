#include "analysis/enclosures/curve.h"

#include "base/matrix.h"
#include "kernels/simd.h"

namespace uat {
namespace {

// The most points in one search for an extreme.
constexpr int kMostTangents = 12;
// More rounds hardly move a line.
constexpr int kMostSlopes = 3;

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

}  // namespace

// g(z) = side·(f(z) - slope·z), whose maximum places a line above f (side 1) or below it (-1).
struct Curve::Tilt {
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

struct Curve::Peak {
  double ceiling;    // g is nowhere higher
  CurvePoint point;  // the highest that was seen
};

Curve::Curve(Curved function, const Convexity& convexity, Interval z, double gap_left)
    : function_(function), gap_left_(gap_left) {
  knots_[0] = PointAt(function, z.low);
  for (size_t arc = 0;; ++arc) {
    const double end = convexity.breaks[arc];
    if (end <= z.low) continue;
    bends_[arcs_++] = convexity.bends[arc];
    knots_[arcs_] = PointAt(function, std::min(end, z.high));
    if (end >= z.high) break;
  }
}

Curve::Peak Curve::Maximum(Tilt tilt) const {
  Peak peak{tilt.Height(knots_[0]), knots_[0]};
  for (int arc = 0; arc < arcs_; ++arc) {
    const CurvePoint& left = knots_[arc];
    const CurvePoint& right = knots_[arc + 1];
    const bool inside = tilt.side * bends_[arc] < 0 && tilt.Rise(left) > 0 && tilt.Rise(right) < 0;
    const Peak next = inside ? Summit(tilt, left, right) : Peak{tilt.Height(right), right};
    peak.ceiling = std::max(peak.ceiling, next.ceiling);
    if (tilt.Height(next.point) > tilt.Height(peak.point)) peak.point = next.point;
  }
  return peak;
}

Interval Curve::Heights(double slope) const {
  return {-Maximum({-1, slope}).ceiling, Maximum({1, slope}).ceiling};
}

double Curve::ChordSlope() const {
  return (knots_[arcs_].value - knots_[0].value) / (knots_[arcs_].z - knots_[0].z);
}

// It starts as the chord, and then swaps an end for the point that stuck out most.
Line Curve::Closest(int side, double middle) const {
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

// The maximum of a concave g that rises at `left` and falls at `right`. For any z between, g is
// under the higher of their two tangents there; the best z is where those cross.
Curve::Peak Curve::Summit(Tilt tilt, CurvePoint left, CurvePoint right) const {
  double enough = 0;
  for (int tangents = 0;; ++tangents) {
    const double run =
        (tilt.Height(right) - tilt.Height(left) - tilt.Rise(right) * (right.z - left.z)) /
        (tilt.Rise(left) - tilt.Rise(right));
    const double z = run > 0 ? std::min(left.z + run, right.z) : left.z;
    const Peak peak{std::max(tilt.Tangent(left, z), tilt.Tangent(right, z)),
                    tilt.Height(left) > tilt.Height(right) ? left : right};
    const double gap = peak.ceiling - tilt.Height(peak.point);
    if (tangents == 0) enough = gap_left_ * gap;
    if (gap <= enough || tangents == kMostTangents || z == left.z || z == right.z) return peak;
    const CurvePoint point = PointAt(function_, z);
    (tilt.Rise(point) > 0 ? left : right) = point;
  }
}

}  // namespace uat
