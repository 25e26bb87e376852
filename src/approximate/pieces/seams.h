// The steps where two pieces of one region meet, or the two ends of a wrapped angle. Each side is
// within the goal, so the step in value is at most twice that, unless the function jumps at the
// wrap. Measuring it takes no evaluations of the function.
#pragma once

#include <vector>

#include "approximate/search.h"

namespace uat {

struct Seams {
  // The largest steps that were found, for each output, in the user's units.
  std::vector<double> value_steps;
  std::vector<double> slope_steps;  // along any input
  // Both sides of the largest steps beside their goals. At least one of each two is that far wrong.
  std::vector<Point> worst_points;
};

// Of a model that is not yet wrapped. The two faces of the box meet along each input in `wraps`.
Seams MeasureSeams(const Model& model, const Search& search, std::span<const int64_t> wraps = {});

}  // namespace uat
