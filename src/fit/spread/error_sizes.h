// The sizes of a fit's held-out errors, each over its output's mean, arranged for learning how they
// vary. Outputs whose sizes vary alike share one pattern (output_patterns.h).
#pragma once

#include <vector>

#include "fit/spread/error_pattern.h"
#include "fit/spread/held_out_rows.h"
#include "fit/spread/spread_points.h"
#include "fit/summary.h"

namespace uat {

class ErrorSizes {
 public:
  // An output is `relative` if its errors are those of its logarithm. The fit must outlast this.
  ErrorSizes(const TableFit& fit, HeldOutRows rows, std::vector<bool> relative);
  ErrorSizes(const ErrorSizes&) = delete;
  ErrorSizes& operator=(const ErrorSizes&) = delete;

  // Their weights have a mean of 1.
  const HeldOutRows& rows() const { return rows_; }
  const FeatureSpace& space() const { return space_; }
  // The rows' features in that space.
  Matrix<const double> scaled_features() const {
    return {scaled_features_.data(), rows_.size, space_.columns()};
  }
  const std::vector<bool>& relative() const { return relative_; }
  const std::vector<double>& mean_errors() const { return mean_errors_; }
  // With its sign, or NaN if this output was not held out in this row.
  double Error(int64_t row, int64_t output) const { return rows_.errors[row * outputs_ + output]; }

  int64_t outputs() const { return outputs_; }
  int64_t patterns() const { return patterns_; }
  int64_t PatternOf(int64_t output) const { return pattern_of_output_[output]; }
  // How many outputs have this one's pattern.
  double OutputsLike(int64_t output) const { return outputs_in_pattern_[PatternOf(output)]; }

  // What the sizes are regressed on, given some points and the model's values there: the scaled
  // features, and for each pattern the mean of its outputs' scaled values.
  std::vector<double> Covariates(const std::vector<double>& points,
                                 const std::vector<double>& values) const;
  Matrix<const double> CovariateRows(const std::vector<double>& covariates) const;

  // `covariates` are those of the held-out rows.
  ErrorPattern LearnPattern(const std::vector<double>& covariates, uint64_t seed,
                            int threads) const;

 private:
  double MeanError(const FitSummary& summary, int64_t output) const;
  std::vector<int64_t> ChoosePatterns() const;

  const Model& model_;
  HeldOutRows rows_;
  std::vector<bool> relative_;
  int64_t outputs_;
  FeatureSpace space_;
  std::vector<double> scaled_features_;
  std::vector<double> mean_errors_;
  std::vector<int64_t> pattern_of_output_;
  int64_t patterns_ = 0;
  std::vector<double> outputs_in_pattern_;
};

}  // namespace uat
