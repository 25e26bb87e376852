#include "fit/spread/spread_scales.h"

#include "base/vectors.h"
#include "fit/polished_errors.h"
#include "fit/spread/calibration.h"
#include "fit/spread/fold_variance.h"

namespace uat {
namespace {

// The final model is taken to have at least this share of the folds' squared error.
constexpr double kLeastShareLeft = 0.5;

// The report warns of uneven weights if the effective number of rows is below this, and below half
// of the actual number.
constexpr double kRowsToBackUsualLevels = 19;

std::optional<std::string> WarningOf(const Calibration& calibration, int64_t rows) {
  if (calibration.effective_rows <
      std::min(kRowsToBackUsualLevels, static_cast<double>(rows) / 2)) {
    return Join("A few rows have most of the weight, so that the ", rows,
                " held-out rows count as ", std::llround(calibration.effective_rows),
                ". The error bars are unreliable, and intervals at high levels are refused.");
  }
  if (!calibration.widened) return std::nullopt;
  return Join("The held-out rows share part of their error within groups, and those count as only ",
              std::llround(calibration.effective_groups),
              ". Intervals at high levels are widened, on the assumption that the groups' errors "
              "are normal. More groups would make them narrower and surer.");
}

bool IsOfPieces(const Model& model, int64_t output) {
  if (model.output_groups() == nullptr) return model.pieces() != nullptr;
  return std::ranges::any_of(model.output_groups()->all(), [&](const auto& group) {
    return std::holds_alternative<Pieces>(group.function) &&
           std::ranges::binary_search(group.outputs, output);
  });
}

// The share of the held-out squared error that the final model is expected to have. An average of
// networks loses all of the variance among the folds, and a single network loses about half of it,
// by having more rows. Polished and validated errors need no such guess, and nor do those of
// pieces, which were tested with nearly all the rows.
double ShareLeft(const TableFit& fit, const FitSettings& settings, int64_t output,
                 double share_of_disagreement) {
  const FitSummary& summary = fit.summary;
  if (summary.held_out_are_validation_rows || summary.filled ||
      HasUnpolishedErrors(summary, output) || IsOfPieces(fit.model, output)) {
    return 1;
  }
  // Mini-batch members have shorter runs than the folds, so for them the low estimate is kept.
  if (summary.optimizer == Optimizer::kLevenbergMarquardt && !summary.fold_networks.empty()) {
    share_of_disagreement /= MedianOverTrueVariance(summary.fold_networks.size());
  }
  const bool single = settings.members ? *settings.members == 1 : settings.hidden.has_value();
  return std::max(kLeastShareLeft, 1 - (single ? 0.5 : 1) * share_of_disagreement);
}

std::vector<HeldOutScore> ScoresOf(const ErrorSizes& sizes, int64_t output,
                                   std::span<const double> logarithms,
                                   std::span<const int64_t> neighbours) {
  const auto is_known = [&](int64_t row) { return !std::isnan(sizes.Error(row, output)); };
  const auto score = [&](int64_t row) {
    const double logarithm = logarithms[row * sizes.patterns() + sizes.PatternOf(output)];
    return sizes.Error(row, output) / (sizes.mean_errors()[output] * std::exp(logarithm));
  };
  const HeldOutRows& rows = sizes.rows();
  std::vector<HeldOutScore> scores;
  for (int64_t row = 0; row < rows.size; ++row) {
    if (!is_known(row)) continue;
    const double beside = is_known(neighbours[row]) ? score(neighbours[row]) : 0;
    scores.push_back({score(row), rows.weights[row], rows.groups[row], beside});
  }
  return scores;
}

}  // namespace

SpreadScales CalibrateScales(const TableFit& fit, const FitSettings& settings,
                             const ErrorSizes& sizes, std::span<const double> logarithms,
                             std::span<const double> disagreement) {
  const std::vector<int64_t> neighbours =
      NeighboursInGroups(sizes.scaled_features(), sizes.rows().groups);
  std::vector<Scaling::Column> columns;
  std::vector<double> factors;
  std::optional<std::string> warning;
  for (int64_t output = 0; output < sizes.outputs(); ++output) {
    const std::vector<HeldOutScore> scores = ScoresOf(sizes, output, logarithms, neighbours);
    Calibration calibration = Calibrate(scores);
    if (!warning) warning = WarningOf(calibration, std::ssize(scores));
    const double root = RootMeanSquare(scores);
    // Errors that are all 0 get an interval as wide as rounding.
    for (double& factor : calibration.factors) factor = root > 0 ? factor / root : factor + 1;
    Append(factors, calibration.factors);
    const double left = ShareLeft(fit, settings, output, disagreement[output]);
    const double deviation = (root > 0 ? root : 1) * std::sqrt(left);
    columns.push_back({std::log(sizes.mean_errors()[output] * deviation), 1, true});
  }
  return {Scaling(std::move(columns)), std::move(factors), std::move(warning)};
}

}  // namespace uat
