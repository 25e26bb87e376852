// Looks for errors in the slopes that the chords are too long to show.
//
// A chord gives the mean slope over its step. That hides the kinks of a table lookup and a fast
// ripple, which pass for noise and so lengthen the step. It also underrates a power law such as
// x^1.1 at a face, whose slope changes most within any step. So before the goal is called met, the
// slope is measured again at a few samples, on a series of ever shorter steps. It counts only where
// the series shows that it is not noise, by settling on one value (Stepleman and Winarsky, 1979) or
// by changing geometrically, in which case Aitken's method extrapolates it to a step of zero.
//
// This takes a few hundred evaluations. Structure that is finer than a millionth of the box cannot
// be told from noise, so a warning gives the step wherever noise has lengthened it.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "approximate/search.h"

namespace uat {

// The function's slope at a point.
struct SlopeLimit {
  double slope;
  double uncertainty;
  bool is_power_law = false;
};

// From the mean slopes over at least five steps, each kStepRatio times shorter than the last.
// `noise` is the most that noise and rounding add to the first of those.
SlopeLimit LimitOfSlopes(std::span<const double> slopes, double noise);

// An error in a slope at a sample that is clearly more than the sample's chord shows.
struct HiddenSlopeError {
  SlopeError slope;
  double chord_step;  // in the user's units
  bool is_power_law;
};

// Those of the best model, from the worst down, within the search's max_evaluations. `ratios` has
// that model's ratio at each sample.
Resumable<std::vector<HiddenSlopeError>> FindHiddenSlopeErrors(Search& search,
                                                               std::span<const double> ratios);

struct LengthenedStep {
  int64_t input;
  double step;   // in the user's units
  double noise;  // of the values
};

// The longest step of any chord, if noise that is far above rounding has lengthened it.
std::optional<LengthenedStep> StepLengthenedByNoise(const Search& search);

}  // namespace uat
