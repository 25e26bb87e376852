// With one free input: the gaps between the samples in which the function is least well known.
//
// A model with nearly as many units as samples has no error at any of them, so its errors cannot
// tell a check where to look. The samples themselves can. In each gap, the last term of Newton's
// polynomial through the nearest six estimates how far an interpolant may be off. It is large in a
// wide gap, and stays large in one that holds a kink or a jump however narrow that gets, so
// sampling the middles again and again bisects toward those. A bump that no sample touches is not
// found.
#pragma once

#include <vector>

#include "approximate/search.h"

namespace uat {

// The middles of at most this many gaps, from the largest estimate down. Gaps whose estimate is
// well within the goal are left out. None if there are several free inputs.
std::vector<Point> MiddlesOfWorstGaps(const Search& search, int64_t most);

// Whether the function steps between two neighbouring samples of one region, far more steeply than
// to either side of them. No sample then shows where in that gap it does so.
bool HasUnsampledStep(const Search& search);

}  // namespace uat
