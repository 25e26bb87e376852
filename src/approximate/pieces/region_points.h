// Points in the part of a cell that belongs to one region. This asks only the borders that have
// been found, so it costs no evaluations.
#pragma once

#include <vector>

#include "approximate/borders/borders.h"

namespace uat {

// The points at these unit coordinates of the cell, with those of other regions moved into this
// one. Each is pulled toward a nearby point that is inside, such as one of `anchors`, and lands on
// the border or near it, so that the border is sampled as densely as a face. None ends within the
// border distance. `moved` is set if any had to be.
std::vector<Point> PointsInRegion(const Borders& borders, int32_t label, const Space& cell,
                                  const std::vector<Point>& units, std::vector<Point> anchors,
                                  Random& random, bool* moved = nullptr);

}  // namespace uat
