// The goal on the slopes: along each input, every output's slope is within that input's tolerance.
#pragma once

#include <span>
#include <vector>

#include "approximate/space.h"

namespace uat {

class SlopeGoal {
 public:
  // `tolerances` has one entry, or one for each input, with 0 for no goal. Differences cannot reach
  // along a fixed input, so without Jacobians a single entry passes over those, and a list that
  // names one is refused.
  SlopeGoal(std::span<const double> tolerances, const Box& box, bool has_jacobians);

  bool any() const { return !inputs_.empty(); }
  bool by_differences() const { return any() && !has_jacobians_; }
  // Those that have a goal.
  const std::vector<int64_t>& inputs() const { return inputs_; }
  double tolerance(int64_t input) const { return tolerances_[input]; }
  // For the values and the slopes at one point.
  int64_t EvaluationsAtPoint() const { return 1 + (has_jacobians_ ? 0 : std::ssize(inputs_)); }

  // The least error in a value that builds up at x if a slope is off by its tolerance over `reach`,
  // which is in the space's unit coordinates. It is infinite without a goal.
  double ErrorOver(double reach, const Space& space, std::span<const double> x) const;

  // The standard deviation of each output's noise, where that has been measured.
  void SetNoise(std::vector<double> deviations) { deviations_ = std::move(deviations); }
  // About the most that noise and rounding add to this value of the function.
  double Noise(int64_t output, double value) const;

 private:
  std::vector<double> tolerances_;
  std::vector<int64_t> inputs_;
  bool has_jacobians_;
  std::vector<double> deviations_;
};

}  // namespace uat
