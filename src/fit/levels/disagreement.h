// How far the folds' networks disagree where there are no rows.
//
// A held-out row tests a network only where other rows lie too. If the rows fall on lines, as those
// of a ragged grid or of sweeps along one input at a time do, the networks can all be exact on them
// and still differ a little way off. No network is then to be trusted there (Lakshminarayanan,
// Pritzel and Blundell, 2017). That they agree is weaker evidence, as they may share a bias.
#pragma once

#include <vector>

#include "fit/training/trial.h"

namespace uat {

// For each point, the variance among several networks' predictions, averaged over the outputs. Each
// entry of `predictions` is one network's, [points, outputs].
std::vector<double> Variances(const std::vector<std::vector<double>>& predictions, int64_t outputs);

// A high quantile of that variance at points near the samples' rows, in the layers' coordinates.
// There must be two trials or more, which read the same columns.
double DisagreementNearRows(const std::vector<Trial>& trials, const Samples& samples, int threads);

}  // namespace uat
