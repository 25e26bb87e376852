#include "approximate/slopes/wrong_jacobians.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "approximate/slopes/differences.h"

namespace uat {
namespace {

constexpr int64_t kSamplesToTestForInput = 4;
// The longest, in unit coordinates. On the shortest, float's rounding is a thousandth of a slope.
constexpr double kLongestTestStep = 2e-3;
constexpr int64_t kTestSteps = 3;
// The gaps of noise agree to within this share about once in 30,000 times. With many outputs that
// would happen, so a second sample must confirm an entry.
constexpr double kMostSpreadOfGaps = 0.1;
constexpr int kSamplesToConfirm = 2;

std::vector<AxisStep> TestSteps(const Search& search, const std::vector<int64_t>& candidates) {
  const int64_t count = std::min<int64_t>(kSamplesToTestForInput, std::ssize(candidates));
  std::vector<AxisStep> steps;
  for (const int64_t input : search.space.free()) {
    const Scaling::Column& column = search.space.scaling()[input];
    for (int64_t index = 0; index < count; ++index) {
      const int64_t sample = candidates[(2 * index + 1) * std::ssize(candidates) / (2 * count)];
      const double x = search.samples.x()[sample][input];
      const double step = kLongestTestStep * column.UnscaledSlope(x);
      steps.push_back({input, sample, std::copysign(step, -column.Scaled(x))});
    }
  }
  return steps;
}

// What the differences add to the given slope, if the series shows that clearly.
std::optional<double> SteadyGap(const SampleStore& samples, const StepSeries& series,
                                int64_t output) {
  const auto given = [&](int64_t sample) {
    return samples.jacobians()[sample][output * samples.inputs() + series.input];
  };
  const std::vector<double> slopes = series.Slopes(samples, output);
  // Values that are rounded to a few digits may not change at all.
  if (slopes.back() == 0) return std::nullopt;
  const double at_start = given(series.sample);
  const auto gap_on = [&](int64_t step) {
    return slopes[step] - std::midpoint(at_start, given(series.ends[step]));
  };
  const double gap = gap_on(kTestSteps - 1);
  for (int64_t step = 0; step + 1 < kTestSteps; ++step) {
    if (!(std::abs(gap_on(step) - gap) < kMostSpreadOfGaps * std::abs(gap))) return std::nullopt;
  }
  // A kink just beside the sample leaves a steady gap too. But then the given slope changes by
  // twice that gap, and by as much on the shortest step as on the longest.
  const double on_shortest = std::abs(given(series.ends.back()) - at_start);
  const double on_longest = std::abs(given(series.ends.front()) - at_start);
  if (on_shortest > on_longest / 2 + std::abs(gap) / 4) return std::nullopt;
  return gap;
}

// The error that following the given slope would cause in a value, as a ratio to the goal.
double RatioInValues(const Search& search, const StepSeries& series, int64_t output, double gap) {
  const double x = search.samples.x()[series.sample][series.input];
  const double reach = kReachOfError * search.space.scaling()[series.input].UnscaledSlope(x);
  return std::abs(gap) * reach /
         search.goal.Allowed(output, search.samples.y()[series.sample][output]);
}

}  // namespace

Resumable<std::optional<WrongJacobian>> FindWrongJacobian(Search& search,
                                                          std::vector<int64_t> candidates,
                                                          int64_t limit) {
  const SampleStore& samples = search.samples;
  std::vector<AxisStep> steps = TestSteps(search, candidates);
  const std::vector<StepSeries> all_series =
      co_await SampleStepSeries(search, std::move(steps), kTestSteps, limit);
  std::map<int64_t, int> times_wrong;  // by entry
  std::optional<WrongJacobian> worst;
  std::pair<bool, double> worst_harm;
  for (const StepSeries& series : all_series) {
    if (std::ssize(series.ends) < kTestSteps) continue;
    const double tolerance = search.slope_goal.tolerance(series.input);
    for (int64_t output = 0; output < samples.outputs(); ++output) {
      const std::optional<double> gap = SteadyGap(samples, series, output);
      if (!gap) continue;
      const bool breaks_slope_goal = tolerance > 0 && std::abs(*gap) > tolerance;
      const double ratio = RatioInValues(search, series, output, *gap);
      if (!breaks_slope_goal && ratio <= 1) continue;
      const int64_t entry = output * samples.inputs() + series.input;
      if (++times_wrong[entry] < kSamplesToConfirm) continue;
      if (std::pair(breaks_slope_goal, ratio) <= worst_harm) continue;
      worst_harm = {breaks_slope_goal, ratio};
      const double given = samples.jacobians()[series.sample][entry];
      worst = {series.sample, output, series.input, given, given + *gap, breaks_slope_goal};
    }
  }
  co_return worst;
}

}  // namespace uat
