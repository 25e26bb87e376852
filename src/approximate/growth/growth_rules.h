// The decisions of growth.h, as functions of plain numbers.
#pragma once

#include <cstdint>
#include <span>

#include "base/function_ref.h"

namespace uat {

// `least_ratios` holds the least worst ratio so far at one width, after each segment of training.

// The further segments that would bring the ratio down to `aim` at the rate of the last few.
// Infinite if they gained nothing, and 0 if they are too few to tell.
double SegmentsToAim(std::span<const double> least_ratios, double aim);

// Whether to give up on this width. `converged` says that the last segment found no step to take.
bool ShouldLeaveWidth(std::span<const double> least_ratios, double aim, bool converged,
                      bool is_widest);

// The next width for which `allowed` holds, or the same one if there is none.
int64_t NextWidth(int64_t width, FunctionRef<bool(int64_t width)> allowed);

// Whether a network that reached `ratio` shows that widening has stopped paying, given the least
// ratio of the narrower ones.
bool WideningFailed(double ratio, double least_before, int64_t parameters);

}  // namespace uat
