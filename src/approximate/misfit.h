// A model against the samples. A "ratio" is an error divided by the goal at its point, so the goal
// holds where the ratio is at most 1.
#pragma once

#include <optional>
#include <vector>

#include "approximate/goal.h"
#include "approximate/slopes/slope_errors.h"
#include "model/model.h"

namespace uat {

struct Misfit {
  // Of the samples from `first` on. One for which `counts` does not hold has a ratio of 0.
  Misfit(const Model& model, const SampleStore& samples, const Goal& goal, int64_t first,
         FunctionRef<bool(int64_t sample)> counts);

  // Takes in the error of a slope at one of those samples.
  void Add(const SlopeError& slope, int64_t first);

  // What a strategy works on.
  std::vector<double> ratios;  // [samples]: the largest of any output's value or slope
  double worst_ratio = 0;

  // What the caller is told. It is more only by the noise of differences, and is infinite if a
  // slope that has a goal was measured nowhere.
  double goal_ratio = 0;
  int64_t worst_sample = -1;
  int64_t worst_output = 0;
  double worst_error = 0;
  std::optional<SlopeError> worst_slope;  // if it is a slope that is worst there

  std::vector<double> max_errors;        // [outputs]
  std::vector<double> max_slope_errors;  // [inputs]; NaN where none was measured
  double max_slope_noise = 0;
};

// How good a model is beside others, from its worst and its median ratio. Lower is better. At a
// jump or a pole all models have about the same worst ratio, so one that also misses the goal at
// most other points counts as worse.
inline double SelectionScore(double worst_ratio, double median_ratio) {
  return worst_ratio * std::sqrt(std::max(1.0, median_ratio));
}

}  // namespace uat
