// Networks whose only unknowns are in the last layer, found by one least-squares solve.
#pragma once

#include <span>

#include "approximate/search.h"

namespace uat {

// tanh(slope·(u - centre)) of the one free input, or softplus of that for a convex shape.
struct Unit {
  double centre;
  double slope;
};

// The best sum of these units, or with none the best affine function of the search's features, on
// all the samples. Those must give at least as many equations as there are unknowns for one output.
// Directions that matter less than `cutoff` are left out, which keeps the weights small. The
// weights keep the signs that the search's shape needs.
//
// For each fixed input along which the function has a slope, the sum also has a copy of every unit
// that reads that input too. On the box a copy equals its unit, so it can fit that slope at no cost
// to the values.
Model SolveLinear(const Search& search, std::span<const Unit> units, double cutoff);

}  // namespace uat
