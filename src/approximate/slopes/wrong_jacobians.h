// Finds out whether the Jacobians that a function gives contradict its values.
//
// No model can fit both, so a search would spend its whole budget and then blame that. This is a
// gradient check: from a few samples it takes three steps of different lengths along each input,
// and compares each difference with the mean of the Jacobians at its two ends. Truncation error
// falls with the step and noise grows, so a gap that is the same on all three is in the Jacobian.
// It takes a dozen evaluations for each input. An entry that is wrong only in a small part of the
// box is found only if the model is worst there, and a fixed input cannot be tested.
#pragma once

#include <optional>
#include <vector>

#include "approximate/search.h"

namespace uat {

struct WrongJacobian {
  int64_t sample;
  int64_t output;
  int64_t input;
  double given;
  double measured;  // by differences
  bool breaks_slope_goal;
};

// The worst entry that is wrong at two or more of a few samples, by enough to break the goal on the
// values or on the slopes. The samples are taken at even intervals from the `candidates`, and the
// evaluations stay within `limit`.
Resumable<std::optional<WrongJacobian>> FindWrongJacobian(Search& search,
                                                          std::vector<int64_t> candidates,
                                                          int64_t limit);

}  // namespace uat
