// Networks whose only unknowns are in the last layer, found by one least-squares solve.
#pragma once

#include <span>

#include "approximate/work_budget.h"

namespace uat {

// Solves are cheap, so a grid or a series grows by only this factor, and ends at most 30% larger
// than it need be.
constexpr double kGrowthOfSolves = 1.3;
// An error of this size beside the spread of the output may be rounding.
constexpr double kRoundingOfSolves = 2e-13;
// The time for a multiply-add in a pivoted QR factorisation, beside that in syrk.
constexpr double kSolvingSlowness = 4;
// The reported progress takes a search to be this many solves of the largest size.
constexpr double kSolvesForProgress = 10;

// A function has a local feature if its large errors, those within the first share of the worst,
// cover at most the second share of the interval.
constexpr double kLargeShareOfWorst = 0.3;
constexpr double kLocalShareOfInterval = 0.12;

// Only the caps limit the solves, unless `share` is below 1. Then they may spend that part of a
// network's usual work.
inline WorkBudget BudgetOfSolves(const Search& search, double share) {
  return {search, share < 1 ? share : std::numeric_limits<double>::infinity()};
}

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
