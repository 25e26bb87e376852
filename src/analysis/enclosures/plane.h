// Planes over a box, and the highest that one gets where another is not negative.
//
// Networks with different scalings share the box's own coordinates s, which run from -1 to 1 along
// each side. Along an input that is logarithmic, s is linear in the logarithm.
#pragma once

#include <span>
#include <vector>

#include "analysis/enclosures/interval.h"

namespace uat {

// middle + rises·s.
struct Plane {
  double middle = kUnbounded;
  std::vector<double> rises;
  double rounding = 0;  // about how much of `middle` allows for rounding

  // Its highest value in the box, rounded up.
  double Top() const;
  std::vector<double> TopCorner() const;
  Plane Negative() const;
};

// Moves a point of the box until `constraint` is not negative, or as far towards that as the box
// allows, losing as little of `objective` as it can. Returns the Lagrange multiplier: the loss for
// each unit of the constraint at the last move, or 0 if there was no need to move. From the
// objective's top corner, this solves the linear programme (Dantzig, 1957).
double MoveToSatisfy(const Plane& objective, const Plane& constraint, std::span<double> point);

// A plane that is above `objective` wherever `constraint` is not negative, and has the lowest top.
Plane Constrained(const Plane& objective, const Plane& constraint);

}  // namespace uat
