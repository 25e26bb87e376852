// The least ratio that rounding and noise allow a piece. Refining a cell that is at this floor
// would gain nothing.
#pragma once

#include <span>

#include "approximate/pieces/sine_fit.h"
#include "approximate/search.h"

namespace uat {

// For the values at these points, in the cell's coordinates. A value is uncertain by its own last
// place, and by what the last place of an input does to it.
double FloorOfValues(const Search& search, const Coordinates& cell, const FitPoints& points,
                     double noise_ratio);

// For the slopes of a piece of this degree, in which the noise of the values is magnified.
double FloorOfSlopes(const Search& search, const Space& cell, std::span<const int64_t> samples,
                     int64_t degree);

}  // namespace uat
