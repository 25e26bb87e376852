// The check: measures the best model's largest error on points that it has not seen.
//
// It evaluates the function at the box's corners, on its faces, inside it, where the model itself
// is extreme (model_extremes.h), and at a model's worst seams. Then it climbs from the worst of
// those toward larger errors (compass.h). With one input it also halves the gaps in which the
// samples leave the function least well known (gaps.h). Slopes that have a goal are measured at all
// these points too, if need be by differences (slopes/differences.h).
//
// This is a measurement, not a proof: a feature that is narrower than the gaps between the points,
// and that leaves no trace in the model, goes unseen. More points would lower that risk, at the
// price of evaluations that the caller pays for.
#pragma once

#include <optional>

#include "approximate/search.h"

namespace uat {

// A model passes with this share of the goal, which leaves the rest for what the check has missed.
constexpr double kPass = 0.85;

// With fewer, the true error has been several times the measured one (scarce_borehole).
constexpr int64_t kFewestToCheck = 200;

// The worst ratio at any sample after the check. Unless it is the `last`, the check leaves a
// reserve for another, and ends as soon as the model has clearly failed.
Resumable<double> Check(Search& search, bool last);

// For a strategy whose model looks good enough. It is to stop for the reason that this gives, and
// else to go on, now with the check's points among the samples.
Resumable<std::optional<StopReason>> TryToFinish(Search& search);

// The samples that only checked the best model, without the auxiliary ones.
std::vector<int64_t> CheckedSamples(const Search& search);

// Whether the check was too small to show that the goal holds. With one input, a model with nearly
// as many units as samples has no error at those, and the few that check it can miss a much larger
// one. So the fewer they are, the further within the goal they must be. Nor can a few vouch for
// a step that lies between two of them.
bool IsCheckInconclusive(const Search& search, const Misfit& misfit);

}  // namespace uat
