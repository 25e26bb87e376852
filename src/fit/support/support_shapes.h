// The boxes and slabs that cover a set of points, in a support's coordinates. A gap is NaN.
#pragma once

#include <vector>

#include "model/support.h"

namespace uat {

using SupportPoints = std::vector<const float*>;

// Up to `count` boxes, as the leaves of a k-d tree whose cells shrink to their points. Each cut
// halves the side whose points are furthest from its middle, which is where there is most likely
// to be a hole. Boxes therefore end up of about one size, however the points' density varies.
std::vector<Box> CoveringBoxes(const SupportPoints& points, int64_t coordinates, int64_t count);

// Widens the box to hold the point.
void Enclose(const float* point, Box& box);

// The slabs that just hold the points without gaps, along the thinnest principal components of
// the first `numbers` coordinates. Only those that are thin through correlation are kept, since
// the boxes already bound each coordinate alone.
std::vector<Slab> ThinSlabs(const SupportPoints& points, int64_t coordinates, int64_t numbers);

// If the points take only a few values along a coordinate, as on the axis of a lookup table, moves
// each face halfway to the next value. Boxes then meet between the levels. If the coordinate is a
// whole circle, they also meet at its seam.
void WidenBetweenLevels(const SupportPoints& points, int64_t index,
                        const SupportCoordinate& coordinate, bool whole_circle,
                        std::vector<Box>& boxes);

}  // namespace uat
