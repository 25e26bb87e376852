// Tests of the caller's claim that the function repeats.
//
// Before the search, a few lines across each wrap show whether the function is smooth there. If its
// value, slope or curvature jumps, harmonics would have to follow that, whereas a wrapped angle
// has it for free. After the search, the model is measured in the rest of the box too: on the upper
// faces, and in any later periods. That leaves pairs of samples that are whole periods apart, which
// are the evidence for a diagnosis.
#pragma once

#include <optional>

#include "approximate/findings.h"

namespace uat {

// Gives harmonics to the angles across whose wrap the function is smooth, in search.features.
Resumable<> ChooseHarmonics(Search& search, double noise_ratio);

// Evaluates the function whole periods away from some samples, and from the one where the model is
// worst. Some of the new samples lie beyond search.space, so no strategy may follow this.
Resumable<> ProbeOtherPeriods(Search& search, const Model& wrapped, Findings& findings);

// Two samples that should have the same values.
struct Mismatch {
  int64_t sample;
  int64_t twin;
  int64_t output = 0;
  double ratio = 0;  // of their difference to the goal
};

// The largest of those that explain why the model misses the goal at one of their two samples.
std::optional<Mismatch> FindMismatch(const Search& search, const Misfit& misfit,
                                     const Findings& findings);

}  // namespace uat
