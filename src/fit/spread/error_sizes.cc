#include "fit/spread/error_sizes.h"

#include <limits>
#include <numeric>

#include "base/vectors.h"
#include "fit/spread/output_patterns.h"

namespace uat {
namespace {

// A covariate is held within this many deviations of its mean.
constexpr double kWildCovariate = 4;

}  // namespace

ErrorSizes::ErrorSizes(const TableFit& fit, HeldOutRows rows, std::vector<bool> relative)
    : model_(fit.model),
      rows_(std::move(rows)),
      relative_(std::move(relative)),
      outputs_(model_.outputs()),
      space_(model_, Matrix(rows_.features.data(), rows_.size, model_.features())),
      scaled_features_(space_.Scaled(rows_.features)) {
  const double total = std::reduce(rows_.weights.begin(), rows_.weights.end());
  Multiply(rows_.weights, static_cast<double>(rows_.size) / total);
  for (int64_t output = 0; output < outputs_; ++output) {
    mean_errors_.push_back(MeanError(fit.summary, output));
  }
  pattern_of_output_ = ChoosePatterns();
  patterns_ = std::ranges::max(pattern_of_output_) + 1;
  outputs_in_pattern_.resize(patterns_);
  for (const int64_t pattern : pattern_of_output_) ++outputs_in_pattern_[pattern];
}

// It is never below rounding, so that its logarithm is finite.
double ErrorSizes::MeanError(const FitSummary& summary, int64_t output) const {
  double sum = 0;
  double total = 0;
  for (int64_t row = 0; row < rows_.size; ++row) {
    if (std::isnan(Error(row, output))) continue;
    sum += rows_.weights[row] * std::abs(Error(row, output));
    total += rows_.weights[row];
  }
  const double size = relative_[output] ? 1 : summary.training.mean_target_size[output];
  return std::max({sum / total, std::numeric_limits<double>::epsilon() * size,
                   std::numeric_limits<double>::min()});
}

std::vector<int64_t> ErrorSizes::ChoosePatterns() const {
  std::vector<double> sizes(rows_.errors.size());
  std::vector<double> weights(sizes.size());
  for (int64_t at = 0; at < std::ssize(sizes); ++at) {
    if (std::isnan(rows_.errors[at])) continue;
    sizes[at] = std::abs(rows_.errors[at]) / mean_errors_[at % outputs_];
    weights[at] = rows_.weights[at / outputs_];
  }
  return PatternsOfOutputs({scaled_features(), Matrix(sizes.data(), rows_.size, outputs_),
                            Matrix(weights.data(), rows_.size, outputs_)});
}

Matrix<const double> ErrorSizes::CovariateRows(const std::vector<double>& covariates) const {
  const int64_t columns = space_.columns() + patterns_;
  return {covariates.data(), std::ssize(covariates) / columns, columns};
}

std::vector<double> ErrorSizes::Covariates(const std::vector<double>& points,
                                           const std::vector<double>& values) const {
  const std::vector<double> scaled = space_.Scaled(points);
  std::vector<double> covariates;
  for (int64_t row = 0; row * outputs_ < std::ssize(values); ++row) {
    Append(covariates, std::span(scaled).subspan(row * space_.columns(), space_.columns()));
    std::vector<double> means(patterns_);
    for (int64_t output = 0; output < outputs_; ++output) {
      const double value = model_.output_scaling()[output].Scaled(values[row * outputs_ + output]);
      if (std::isfinite(value)) means[PatternOf(output)] += value / OutputsLike(output);
    }
    Append(covariates, means);
  }
  for (double& covariate : covariates) {
    covariate = std::clamp(covariate, -kWildCovariate, kWildCovariate);
  }
  return covariates;
}

ErrorPattern ErrorSizes::LearnPattern(const std::vector<double>& covariates, uint64_t seed,
                                      int threads) const {
  std::vector<double> sizes(rows_.size * patterns_);
  std::vector<double> weights(sizes.size());
  for (int64_t row = 0; row < rows_.size; ++row) {
    std::vector<double> known(patterns_);
    for (int64_t output = 0; output < outputs_; ++output) {
      if (std::isnan(Error(row, output))) continue;
      const int64_t at = row * patterns_ + PatternOf(output);
      sizes[at] += (std::abs(Error(row, output)) / mean_errors_[output] - sizes[at]) /
                   ++known[PatternOf(output)];
      weights[at] = rows_.weights[row];
    }
  }
  return {{CovariateRows(covariates), Matrix(sizes.data(), rows_.size, patterns_),
           Matrix(weights.data(), rows_.size, patterns_)},
          rows_.groups,
          seed,
          threads};
}

}  // namespace uat
