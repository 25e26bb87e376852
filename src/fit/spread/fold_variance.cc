#include "fit/spread/fold_variance.h"

#include <limits>
#include <numbers>

#include "base/vectors.h"
#include "model/evaluate.h"

namespace uat {
namespace {

// The disagreement of a few networks is near zero in places by chance alone.
constexpr double kLeastDisagreement = 0.2;
constexpr double kMostDisagreement = 1e12;
// Limits on the disagreement's share of the squared error near the rows. Some share is always kept,
// so that the error bars can grow far from the rows.
constexpr double kLeastShareOfDisagreement = 0.01;
constexpr double kMostShareOfDisagreement = 0.5;

// The variance of a normal distribution over the square of its mean absolute value.
constexpr double kVarianceOverSquaredMeanSize = std::numbers::pi / 2;

// Medians are used throughout, since a few points far from the rows would make the means.
double MedianOfPoints(std::span<const double> values) {
  return Quantile({values.begin(), values.end()}, 0.5);
}

}  // namespace

std::vector<double> FoldVariances(const FitSummary& summary, Matrix<const double> points,
                                  std::span<const double> values, const std::vector<bool>& relative,
                                  std::span<const double> mean_errors) {
  std::vector<double> sums(values.size());
  std::vector<double> squares(values.size());
  std::vector<double> own(values.size());
  const Matrix own_rows(own.data(), points.rows, std::ssize(mean_errors));
  for (const FoldNetwork& fold : summary.fold_networks) {
    std::visit([&](const auto& function) { Forward(function, points, own_rows); }, fold);
    for (size_t at = 0; at < own.size(); ++at) {
      const size_t output = at % mean_errors.size();
      const double apart = relative[output] ? std::log(own[at] / values[at]) : own[at] - values[at];
      sums[at] += apart / mean_errors[output];
      squares[at] += std::pow(apart / mean_errors[output], 2);
    }
  }
  const auto count = static_cast<double>(summary.fold_networks.size());
  std::vector<double> variances(values.size());
  for (size_t at = 0; at < values.size(); ++at) {
    variances[at] = std::fmin((squares[at] - sums[at] * sums[at] / (count + 1)) / count,
                              std::numeric_limits<float>::max());
  }
  return variances;
}

// With k folds the ratio is about χ²/(k + 1), with k degrees of freedom. The median of χ² is Wilson
// and Hilferty's (1931).
double MedianOverTrueVariance(size_t folds) {
  const auto k = static_cast<double>(folds);
  return k * std::pow(1 - 2 / (9 * k), 3) / (k + 1);
}

double ShareOfSquaredError(std::span<const double> variances, std::span<const double> logarithms) {
  std::vector<double> ratios(variances.size());
  for (size_t at = 0; at < ratios.size(); ++at) {
    ratios[at] = variances[at] * std::exp(-2 * logarithms[at]) / kVarianceOverSquaredMeanSize;
  }
  return MedianOfPoints(ratios);
}

void BlendWithVariances(std::span<const double> variances, int64_t near,
                        std::span<double> logarithms) {
  const double typical = MedianOfPoints(variances.first(near));
  if (!std::isnormal(typical)) return;
  const double share = std::clamp(ShareOfSquaredError(variances.first(near), logarithms),
                                  kLeastShareOfDisagreement, kMostShareOfDisagreement);
  const double level = std::exp(2 * MedianOfPoints(logarithms.first(near)));
  for (size_t at = 0; at < logarithms.size(); ++at) {
    const double excess =
        std::clamp(variances[at] / typical, kLeastDisagreement, kMostDisagreement);
    const double own = std::exp(2 * logarithms[at]);
    logarithms[at] = std::log((1 - share) * own + share * excess * level) / 2;
  }
}

void AddVariances(std::span<const double> variances, std::span<double> logarithms) {
  for (size_t at = 0; at < logarithms.size(); ++at) {
    const double added = std::min(variances[at], kMostDisagreement) / kVarianceOverSquaredMeanSize;
    logarithms[at] = std::log(std::exp(2 * logarithms[at]) + added) / 2;
  }
}

}  // namespace uat
