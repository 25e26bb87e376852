// How the size of the held-out errors changes from row to row.
//
// The logarithm of the mean size is regressed on some covariates by Fisher scoring, as in a gamma
// model (Nelder and Wedderburn, 1972). Each of a few small networks leaves out one part of the
// rows. That gives every row a size that has not seen its error, and shows how much of the pattern
// holds on new rows. The rest is shrunk away, so errors of one size get a constant.
#pragma once

#include <vector>

#include "fit/spread/small_regression.h"

namespace uat {

class ErrorPattern {
 public:
  // The targets are the errors' sizes over their mean. Rows of one `group` stay in one part.
  ErrorPattern(const RegressionRows& rows, std::span<const double> groups, uint64_t seed,
               int threads);

  // Both give logarithms of sizes, [rows, targets]. The first is for any covariates. The second is
  // for the rows that it learnt from, each by a network that has not seen that row's error.
  std::vector<double> At(Matrix<const double> covariates) const;
  const std::vector<double>& cross_fitted() const { return cross_fitted_; }

 private:
  std::vector<SmallRegression> members_;
  std::vector<double> shrinkage_;  // for each target, the share of the pattern that is kept
  std::vector<double> cross_fitted_;
};

}  // namespace uat
