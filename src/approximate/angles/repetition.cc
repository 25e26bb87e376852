#include "approximate/angles/repetition.h"

#include <algorithm>
#include <array>
#include <map>

#include "approximate/divided_differences.h"
#include "approximate/few_samples.h"
#include "base/vectors.h"

namespace uat {
namespace {

// A kink along a wrap seldom vanishes on this many random lines. With few evaluations a line has
// only its two ends, and there is one line for each so many of them.
constexpr int64_t kLinesAcrossWrap = 4;
constexpr int64_t kEvaluationsForLine = 50;

// A line's points, in steps from the wrap. They give three fourth differences with one step, and
// three with two. The step is a share of the period, and well below what a network resolves.
constexpr std::array kStepsFromWrap = {-6, -4, -3, -2, -1, 1, 2, 3, 4, 6};
constexpr double kWrapStep = 1e-3;
// Doubling the step multiplies a fourth difference by 16 where the function is smooth, and by 4, 2
// or 1 where its curvature, slope or value jumps.
constexpr double kLeastSmoothFactor = 6;
// A kink with a fourth difference of this share of the goal can be rounded off over a hundredth of
// the period, which a network does easily.
constexpr double kHarmlessRoughness = 0.2;
// The most that noise gives, beside its median second difference.
constexpr double kEndsOverNoise = 4;
constexpr double kRoughnessOverNoise = 16;

// A difference within the goal is still to blame if it makes up this share of the error.
constexpr double kLeastShareOfError = 0.25;

using PointPair = std::pair<Point, Point>;

Point WithInputAt(Point point, int64_t input, double value) {
  point[input] = value;
  return point;
}

Point BesideWrap(const Point& point, int64_t input, int steps, const Box& box) {
  const double offset = steps * kWrapStep * (box.upper[input] - box.lower[input]);
  return WithInputAt(point, input, (steps < 0 ? box.upper : box.lower)[input] + offset);
}

Mismatch CompareTwins(const Search& search, int64_t sample, int64_t twin) {
  const Matrix<const double> y = search.samples.y();
  Mismatch largest{sample, twin};
  for (int64_t output = 0; output < y.columns; ++output) {
    const double ratio = search.goal.Ratio(output, y[twin][output], y[sample][output]);
    if (ratio > largest.ratio) largest = {sample, twin, output, ratio};
  }
  return largest;
}

// `values` are by their steps from the wrap.
double LargestFourthDifference(const std::map<int, double>& values, int stride) {
  double largest = 0;
  for (const int centre : {-1, 0, 1}) {
    const auto f = [&](int index) { return values.at((centre + index) * stride); };
    largest = std::max(largest, std::abs(FourthDifference({f(-2), f(-1), f(0), f(1), f(2)})));
  }
  return largest;
}

// On the line through this point. A line that lacks samples shows nothing.
bool BreaksAtWrap(const Search& search, const Point& point, int64_t input, double noise_ratio) {
  const SampleStore& samples = search.samples;
  const Box& box = search.space.box();
  const int64_t lower = samples.Find(WithInputAt(point, input, box.lower[input]));
  const int64_t upper = samples.Find(WithInputAt(point, input, box.upper[input]));
  if (lower < 0 || upper < 0) return false;
  if (CompareTwins(search, lower, upper).ratio > 1 + kEndsOverNoise * noise_ratio) return true;

  for (int64_t output = 0; output < samples.outputs(); ++output) {
    std::map<int, double> values = {{0, 0.0}};
    for (const int steps : kStepsFromWrap) {
      const int64_t sample = samples.Find(BesideWrap(point, input, steps, box));
      if (sample < 0) return false;
      values[steps] = samples.y()[sample][output] - samples.y()[steps < 0 ? upper : lower][output];
    }
    const double harmless = (kHarmlessRoughness + kRoughnessOverNoise * noise_ratio) *
                            search.Allowed(lower, output, search.space, 2 * kWrapStep);
    const double fine = LargestFourthDifference(values, 1);
    if (fine > harmless && LargestFourthDifference(values, 2) < kLeastSmoothFactor * fine) {
      return true;
    }
  }
  return false;
}

// The point moved by whole periods along one angle.
Point Turned(const Point& point, int64_t input, int64_t turns, const Angles& angles) {
  const double x = point[input] + static_cast<double>(turns) * angles.period(input);
  return WithInputAt(point, input, std::min(x, angles.box().upper[input]));
}

// A point of the caller's box that is whole periods away along one random angle, or the same point
// if there is none.
Point InLaterPeriod(const Point& point, const Angles& angles, Random& random) {
  std::vector<int64_t> inputs = angles.whole();
  std::erase_if(inputs, [&](int64_t input) { return angles.TurnsLeft(input, point[input]) == 0; });
  if (inputs.empty()) return point;
  const int64_t input = inputs[random.Below(std::ssize(inputs))];
  return Turned(point, input, 1 + random.Below(angles.TurnsLeft(input, point[input])), angles);
}

std::vector<PointPair> PairsWithLaterPeriods(Search& search, const Model& wrapped) {
  const SampleStore& samples = search.samples;
  std::vector<PointPair> pairs;
  if (samples.size() == 0) return pairs;
  const int64_t most = search.ReserveForLaterPeriods();
  const Permutation order(samples.size(), search.random);
  for (int64_t index = 0; index < samples.size() && std::ssize(pairs) < most; ++index) {
    const auto sample = static_cast<int64_t>(order(index));
    Point point = ToPoint(samples.x().Row(sample));
    Point later = InLaterPeriod(point, search.angles, search.random);
    if (later != point && search.Counts(wrapped, sample)) {
      pairs.emplace_back(std::move(point), std::move(later));
    }
  }
  return pairs;
}

}  // namespace

Resumable<> ChooseHarmonics(Search& search, double noise_ratio) {
  std::vector<int64_t> smooth = search.angles.whole();
  if (smooth.empty() || search.HasBorders()) co_return;
  const int64_t affordable = search.Spare() / (kEvaluationsForLine * std::ssize(smooth));
  const int64_t count =
      search.space.dimensions() == 1 ? 1 : std::clamp<int64_t>(affordable, 1, kLinesAcrossWrap);
  const std::vector<Point> lines = search.space.Design(count, search.random);
  const Box& box = search.space.box();
  std::vector<Point> points;
  for (const int64_t input : smooth) {
    for (const Point& line : lines) {
      points.push_back(WithInputAt(line, input, box.lower[input]));
      points.push_back(WithInputAt(line, input, box.upper[input]));
      if (AreFew(search.Spare())) continue;
      for (const int steps : kStepsFromWrap) points.push_back(BesideWrap(line, input, steps, box));
    }
  }
  co_await search.Evaluate(std::move(points));
  std::erase_if(smooth, [&](int64_t input) {
    return std::ranges::any_of(
        lines, [&](const Point& line) { return BreaksAtWrap(search, line, input, noise_ratio); });
  });
  const int64_t linear =
      (search.space.inputs() + std::ssize(smooth) + 1) * search.samples.outputs();
  if (linear <= search.MaxParameters()) search.features = Features(search.angles, smooth);
}

Resumable<> ProbeOtherPeriods(Search& search, const Model& wrapped, Findings& findings) {
  if (search.angles.whole().empty()) co_return;
  const Misfit misfit = search.Measure(wrapped);
  std::vector<PointPair> pairs;
  if (misfit.worst_ratio > 1) {
    const Point worst = ToPoint(search.samples.x().Row(misfit.worst_sample));
    for (const int64_t input : search.angles.whole()) {
      const Point first = WithInputAt(worst, input, search.space.box().lower[input]);
      pairs.emplace_back(first, Turned(first, input, 1, search.angles));
    }
  }
  Append(pairs, PairsWithLaterPeriods(search, wrapped));
  std::vector<Point> points;
  for (const auto& [point, twin] : pairs) {
    points.push_back(point);
    points.push_back(twin);
  }
  co_await search.Evaluate(std::move(points), search.max_evaluations);
  for (const auto& [point, twin] : pairs) {
    const int64_t first = search.samples.Find(point);
    const int64_t second = search.samples.Find(twin);
    if (first >= 0 && second >= 0) findings.twins.emplace_back(first, second);
  }
}

std::optional<Mismatch> FindMismatch(const Search& search, const Misfit& misfit,
                                     const Findings& findings) {
  std::optional<Mismatch> largest;
  for (const auto& [sample, twin] : findings.twins) {
    const double error = std::max(misfit.ratios[sample], misfit.ratios[twin]);
    const Mismatch mismatch = CompareTwins(search, sample, twin);
    const double least =
        std::min(1.0, kLeastShareOfError * error) + kEndsOverNoise * findings.noise_ratio;
    const bool explains = error > 1 && mismatch.ratio > least;
    if (explains && (!largest || mismatch.ratio > largest->ratio)) largest = mismatch;
  }
  return largest;
}

}  // namespace uat
