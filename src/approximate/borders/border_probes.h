// Points just to either side of the borders that a rule has. Finding them takes no labels.
//
// Their true labels test the borders, whether those were just fitted or came from a start. They
// also trace each region's outline, which a design of the cell would miss if the region is thin.
#pragma once

#include <vector>

#include "approximate/borders/label_rule.h"

namespace uat {

// At up to `count` random places on each border within the cell. Each point is a little further
// than `distance` from its border along every input, as a share of the box.
std::vector<Point> BorderProbes(const LabelRule& rule, const Space& space, const Space& cell,
                                double distance, int64_t count, Random& random);

}  // namespace uat
