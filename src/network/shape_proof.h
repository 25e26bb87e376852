// Proving a network's shape from the signs of its weights, by the rules of composition that
// disciplined convex programming uses (Grant, Boyd and Ye, 2006).
//
// A sum with non-negative weights keeps a direction and keeps convexity, an increasing activation
// keeps a direction, and one that is also convex keeps convexity. Only signs are read, so the proof
// has no rounding in it and holds for all inputs, far outside any domain. The price is that it
// fails for most networks that merely happen to have a shape. shaped_layers.h makes ones that pass.
#pragma once

#include <vector>

#include "network/network.h"
#include "network/shape.h"

namespace uat {

// Both on the whole line.
bool IsIncreasing(Activation activation);
bool IsIncreasingAndConvex(Activation activation);

// What a value may do as some inputs move. Its slope, or its curvature, may be positive (`up`) or
// negative (`down`). An affine value varies, with a curvature that is neither.
struct Trend {
  bool varies = false;
  bool up = false;
  bool down = false;

  Trend Negated() const { return {varies, down, up}; }
  bool IsWithin(Trend other) const {
    return (other.varies || !varies) && (other.up || !up) && (other.down || !down);
  }
};

constexpr Trend kTrendUp{true, true, false};
constexpr Trend kTrendDown{true, false, true};
constexpr Trend kTrendUnknown{true, true, true};

// One half of a rule, which says that its outputs' trend is within kTrendUp. The monotone half is
// about the slope as the increasing inputs grow and the decreasing ones shrink, at any rates. The
// convex half is about the curvature along any line among the convex inputs.
class ShapeClaim {
 public:
  enum Kind { kMonotone, kConvex };

  // The rule must outlast this.
  ShapeClaim(const ShapeRule& rule, Kind kind) : rule_(&rule), kind_(kind) {}

  const ShapeRule& rule() const { return *rule_; }
  Kind kind() const { return kind_; }

  std::vector<Trend> OfInputs(int64_t inputs) const;
  Trend After(Activation activation, Trend before) const;
  // Those of a layer's weighted sums, before its activation.
  static std::vector<Trend> OfSums(Matrix<const double> weights, std::span<const Trend> inputs);

 private:
  const ShapeRule* rule_;
  Kind kind_;
};

// The shape must outlast them.
std::vector<ShapeClaim> ClaimsOf(const Shape& shape);

// Whether the proof succeeds, through the scalings too.
bool HasShape(const Network& network, const Shape& shape);

}  // namespace uat
