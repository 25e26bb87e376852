// Points of a border, found by bisection between points of different labels.
#pragma once

#include <vector>

#include "approximate/search.h"

namespace uat {

// Two points with a border between them.
struct Bracket {
  Point first;
  Point second;
  int32_t first_label;
  int32_t second_label;

  Point Middle() const;
};

// Narrows all the brackets together, with one batch of labels for each halving, until none spans
// more than this share of any side. A third label on the way takes the place of the second. Those
// that the evaluations, which stay within `limit`, do not suffice for are left out.
Resumable<std::vector<Bracket>> Bisect(Search& search, std::vector<Bracket> brackets, double share,
                                       int64_t limit);

}  // namespace uat
