// Whether the error bars say that a fit's error is far above what its held-out rows showed.
//
// On a small table without noise, nearly all of the error can lie in a corner that has no row. No
// held-out row measures it, but the folds' networks disagree there, and so the error bars are wide.
// This compares their root mean square at random supported points with the held-out RMSE. It misses
// an error that all the folds share, and it does not say how large the true one is.
#pragma once

#include <string>
#include <vector>

#include "fit/summary.h"

namespace uat {

// The model has its spread and its support, if it is to have any. Only outputs that the fit found
// to be free of noise are tested.
std::vector<std::string> UnseenErrorWarnings(const Model& model, const FitSummary& summary);

}  // namespace uat
