// The strategy for one input: tanh units on a grid, whose output weights are one linear solve.
//
// Units of equal slope on an even grid converge geometrically on a smooth function, as a Chebyshev
// series does, and reach rounding error in milliseconds. This is quasi-interpolation, with the
// ripple that Maz'ya and Schmidt (1996) call the saturation error. The grid grows until the goal
// holds. If the large errors stay in one place, as at a kink or in a boundary layer, finer grids
// are laid there alone. The price is size: training the units' places too would need about half as
// many.
//
// Output weights of one sign make the sum monotone, and convex if the units are softplus. That
// costs few digits, since on a fine grid the weights follow the function's slope or curvature
// anyway.
#pragma once

#include "approximate/search.h"

namespace uat {

// `share` is as for BudgetOfSolves (linear_solve.h).
Resumable<StopReason> RefineGrid(Search& search, double share);

// Whether one layer of units can have the search's shape, if it has any. With a convex output it
// can follow only one rule.
bool GridSuitsShape(const Search& search);

// A unit's slope times the grid's spacing, for a ripple of this size beside the function.
double Sharpness(double ripple);

// Whether finer grids should take over from the even one. `gain` is the factor by which the last
// step lowered the worst error, and `bad_units` counts those with a large error nearby.
bool HasLocalFeature(int64_t units, int64_t bad_units, double gain);

}  // namespace uat
