// The held-out errors of a fit that polished one of its folds' runs.
//
// That run has met the rows of only one fold, which may all be easy ones. So its errors are
// estimated from those of all the folds before the polish, times the factor by which the polish
// lowered them on its own fold.
#pragma once

#include <vector>

#include "fit/summary.h"

namespace uat {

// The target less the prediction, or if `relative`, the same for their logarithms.
double SignedError(double prediction, double target, bool relative);

// Whether the errors of this output are to be estimated in that way.
bool HasUnpolishedErrors(const FitSummary& summary, int64_t output);

// That factor. It compares mean sizes, which a few rows sway less than they do squares. The report
// needs it for errors in the output's units, and the error bars of a logarithmic output for
// relative ones.
double PolishingFactor(const Observations& data, const FitSummary& summary, int64_t output,
                       bool relative, const Team& team);

// Raises each held-out error to that estimate. Returns the factor by which each RMSE was raised.
std::vector<double> IncludeUnpolishedErrors(const Samples& samples, FitSummary& summary);

}  // namespace uat
