#include "fit/search/slope_weight.h"

#include "fit/levels/level_inputs.h"
#include "fit/search/choice_losses.h"
#include "fit/search/many_outputs.h"
#include "fit/standardize.h"

namespace uat {
namespace {

// If the held-out values have less loss than kSlopesAgree, the slopes agree with them. A lower
// weight must beat a weight of 0 by the factor kClearlyBetterLoss. It costs a fit, so it is not
// tried if the full weight has done so already.
constexpr double kSlopesAgree = 1e-9;
constexpr double kClearlyBetterLoss = 1.2;
constexpr double kLeastSlopeWeight = 1e-6;
constexpr double kMostLoweredSlopeWeight = 0.3;
// A column whose values span less than this, in the layers' coordinates, was scaled by its slopes.
constexpr double kFixedColumnSpan = 0.5;
// Up to this many levels, values alone leave an input's curvature unknown.
constexpr size_t kLevelsThatNeedSlopes = 3;

// Targets that never vary only fix a level, as for an energy that is known by its slopes. A
// constant would fit them perfectly.
bool OnlySlopesShowAnOutput(const Samples& samples) {
  const std::vector<double> spreads = TargetSpreads(samples);
  const std::vector<double> slopes = LargestSlopes(samples).of_output;
  for (size_t output = 0; output < spreads.size(); ++output) {
    if (spreads[output] == 0 && slopes[output] > 0) return true;
  }
  return false;
}

Choice FitWithSlopeWeight(TableSearch& search, double weight) {
  const DerivedTable table(search.rows(), weight);
  return Transformed(FitOutputs(search, table.rows(), search.settings()), [&](const Trial& trial) {
    return search.rows().Adopt(trial, trial.stack(), trial.samples.columns());
  });
}

}  // namespace

bool OnlySlopesShowAnInput(const Samples& samples) {
  const Box box = Extent(samples, samples.observations().inputs);
  const auto fixed = [&](int64_t column) {
    const Scaling::Column& scaling = samples.coordinates().inputs[column];
    return samples.observations().HasSlopes(column) &&
           std::abs(scaling.Scaled(box.upper[column]) - scaling.Scaled(box.lower[column])) <
               kFixedColumnSpan;
  };
  const auto few = [](const LevelInput& input) {
    return input.levels.size() <= kLevelsThatNeedSlopes;
  };
  return std::ranges::any_of(samples.columns(), fixed) ||
         std::ranges::any_of(LevelInputs(samples), few);
}

void WeighSlopes(TableSearch& search) {
  if (OnlySlopesShowAnOutput(search.rows().training)) return;
  const double with_all = search.ValueLoss(search.found().choice);
  if (with_all < kSlopesAgree) return;
  const Choice values_only = FitWithSlopeWeight(search, 0);
  const double with_none = search.ValueLoss(values_only);
  if (kClearlyBetterLoss * with_all <= with_none) return;
  double to_beat = with_all;
  if (with_none < with_all && !OnlySlopesShowAnInput(search.rows().training)) {
    search.Keep(values_only);
    search.found().slope_weight = 0;
    to_beat = with_none / kClearlyBetterLoss;
  }
  const double weight =
      std::clamp(search.variance() * with_none /
                     SlopeMismatch(values_only.result, search.rows().training, search.monitor()),
                 kLeastSlopeWeight, kMostLoweredSlopeWeight);
  if (std::isnan(weight)) return;
  const Choice lowered = FitWithSlopeWeight(search, weight);
  if (search.ValueLoss(lowered) < to_beat) {
    search.Keep(lowered);
    search.found().slope_weight = weight;
  }
  if (search.found().slope_weight < 1 && with_all > kClearlyBetterLoss * with_none) {
    search.found().warnings.push_back(
        Join("The jacobians made the held-out values worse, so they were given the weight ",
             Rounded(search.found().slope_weight), ". They may disagree with the values."));
  }
}

}  // namespace uat
