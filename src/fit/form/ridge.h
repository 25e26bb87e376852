// Ridge regression, with each output's penalty chosen by its leave-one-out error (Allen, 1974).
//
// With one singular value decomposition of the features, every penalty's fit is a product. Leaving
// a row out multiplies its residual by 1 / (1 - its leverage), so no fit is ever repeated.
#pragma once

#include <span>
#include <vector>

#include "base/matrix.h"
#include "fit/sine_basis.h"

namespace uat {

struct RidgeFit {
  std::vector<double> weights;    // [features + 1, outputs]; the last row is the bias
  std::vector<double> residuals;  // [rows, outputs]: a target less the fit to all other rows
};

// The features should have sizes of about 1. There must be more rows than features. Only the first
// `judged` rows choose the penalties.
RidgeFit FitRidge(Matrix<const double> features, Matrix<const double> targets,
                  std::span<const double> row_weights, int64_t judged);

// The basis's units at points[rows, inputs], each times its gain, into features[rows, units].
void SineFeatures(const SineBasis& basis, Matrix<const double> points, Matrix<double> features);

}  // namespace uat
