#include "approximate/misfit.h"

#include <limits>

#include "model/evaluate.h"

namespace uat {

Misfit::Misfit(const Model& model, const SampleStore& samples, const Goal& goal, int64_t first,
               FunctionRef<bool(int64_t)> counts)
    : ratios(samples.size() - first),
      max_errors(samples.outputs()),
      max_slope_errors(samples.inputs(), std::numeric_limits<double>::quiet_NaN()) {
  const std::vector<double> predictions =
      Predictions(model, samples.x().Rows(first, samples.size()));
  const Matrix<const double> y = samples.y().Rows(first, samples.size());
  for (int64_t row = 0; row < y.rows; ++row) {
    if (!counts(first + row)) continue;
    for (int64_t output = 0; output < y.columns; ++output) {
      double error = std::abs(predictions[row * y.columns + output] - y[row][output]);
      if (std::isnan(error)) error = std::numeric_limits<double>::infinity();
      const double ratio =
          goal.Ratio(output, predictions[row * y.columns + output], y[row][output]);
      max_errors[output] = std::max(max_errors[output], error);
      ratios[row] = std::max(ratios[row], ratio);
      if (worst_sample >= 0 && ratio <= worst_ratio) continue;
      goal_ratio = worst_ratio = ratio;
      worst_sample = first + row;
      worst_output = output;
      worst_error = error;
    }
  }
}

void Misfit::Add(const SlopeError& slope, int64_t first) {
  ratios[slope.sample - first] = std::max(ratios[slope.sample - first], slope.Ratio());
  worst_ratio = std::max(worst_ratio, slope.Ratio());
  max_slope_errors[slope.input] = std::fmax(max_slope_errors[slope.input], slope.error);
  max_slope_noise = std::max(max_slope_noise, slope.noise);
  if (slope.GoalRatio() <= goal_ratio) return;
  goal_ratio = slope.GoalRatio();
  worst_sample = slope.sample;
  worst_output = slope.output;
  worst_error = slope.error;
  worst_slope = slope;
}

}  // namespace uat
