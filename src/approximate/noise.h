// Finds noise in a function from a few triples of points that are almost the same. A smooth
// function's second difference over such a triple is lost in rounding, and a noisy one's is not
// (after Moré and Wild, 2011).
#pragma once

#include <vector>

#include "approximate/search.h"

namespace uat {

std::vector<Point> NoiseTriples(const Space& space, Random& random);

// The median size of the second differences of those triples that are among the samples, as a ratio
// to the goal. It is 0 if there are none.
double NoiseRatio(const Search& search, const std::vector<Point>& triples);

// Differences need the noise itself, down to rounding and in each output. This samples a few short
// lines, takes it from their fifth differences, and gives it to search.slope_goal. It does nothing
// unless slopes are measured by differences.
Resumable<> MeasureNoiseForDifferences(Search& search);

}  // namespace uat
