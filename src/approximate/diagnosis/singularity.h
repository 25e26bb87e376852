// Tells a jump, a pole or a kink from a function that is only steep.
//
// Samples at a fixed spacing cannot: a narrow peak looks just like a pole. So this zooms in on a
// line through a point, each time keeping the third of the interval with the largest fourth
// difference, and watches how that difference falls with the spacing h. It goes as h⁴ where the
// function is smooth and as h at a kink, stays at a jump, and grows at a pole (after Pachón, Platte
// and Trefethen, 2010). It costs a few hundred evaluations, and misses a singular point, such as
// the tip of a cone, that the line does not pass through.
#pragma once

#include <span>

#include "approximate/search.h"

namespace uat {

enum class Singularity { kNone, kKink, kJump, kPole };

// What one level of the zoom saw.
struct ZoomLevel {
  double difference;    // the largest fourth difference
  double size;          // the largest |value| in it
  double least = 0;     // and the smallest
  double rounding = 0;  // what rounding of the inputs and the values could add to it
};

// The spacing falls by this factor from each level to the next.
constexpr double kZoomFactor = 3;

// From the last few levels; kNone if there are too few to tell.
Singularity Classify(std::span<const ZoomLevel> levels);

// Of one output, near this sample. It is kNone too if the evaluations run out first.
Resumable<Singularity> FindSingularity(Search& search, int64_t sample, int64_t output);

}  // namespace uat
