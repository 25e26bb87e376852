// How far the folds' networks disagree, which shows where the data are thin (Lakshminarayanan,
// Pritzel and Blundell, 2017). Sizes are in units of each output's mean held-out error.
#pragma once

#include <span>
#include <vector>

#include "fit/table_fit.h"

namespace uat {

// The variance among the folds' networks and the model, [points, outputs], from the model's values
// at those points. It is that of the logarithm for a relative output. There must be such networks.
std::vector<double> FoldVariances(const FitSummary& summary, Matrix<const double> points,
                                  std::span<const double> values, const std::vector<bool>& relative,
                                  std::span<const double> mean_errors);

// The median ratio of those variances to the true variance of a fold's network, if the model is at
// the centre of the folds.
double MedianOverTrueVariance(size_t folds);

// The rest take a variance at each point, and the logarithm of the mean error there.

// The share of the squared error that the variance typically is.
double ShareOfSquaredError(std::span<const double> variances, std::span<const double> logarithms);

// Replaces part of the squared error by a term in proportion to the variance. That part is the
// variance's share at the first `near` points.
void BlendWithVariances(std::span<const double> variances, int64_t near,
                        std::span<double> logarithms);

// Adds the variance to the squared error.
void AddVariances(std::span<const double> variances, std::span<double> logarithms);

}  // namespace uat
