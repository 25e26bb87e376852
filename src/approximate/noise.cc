#include "approximate/noise.h"

#include <algorithm>
#include <array>

#include "approximate/divided_differences.h"
#include "base/vectors.h"

namespace uat {
namespace {

// Enough that the median is not fooled by a few triples at a jump.
constexpr int64_t kTriples = 9;
// In unit coordinates. Its square is below rounding.
constexpr double kTripleStep = 1e-8;
// In unit coordinates: triples and lines start this far from the centre at most, clear of the
// faces.
constexpr double kReachOfTriples = 0.9;
constexpr double kReachOfLines = 0.99;
// Relative to the value: what the function's own rounding may add.
constexpr double kRoughnessOfRounding = 1e-11;

// The places on a line, in steps. They are uneven, so that values on a grid, such as those of a
// float, cannot fall into step with them.
constexpr std::array kPlacesOnLine = {0.0, 1.13, 1.91, 3.07, 4.29, 4.97, 6.19, 7.0};
constexpr int64_t kPointsInDifference = 6;
// In unit coordinates. Its fifth power is below rounding even for a hundred waves in the box, yet a
// function that is computed in float takes several values on it.
constexpr double kLineStep = 2e-5;
// A small budget pays for one line with each so many evaluations.
constexpr int64_t kMostNoiseLines = 8;
constexpr int64_t kEvaluationsForNoiseLine = 150;
// The noisiest line but one stands for the box, since one may cross a kink or a jump.
constexpr double kQuantileOfLines = 0.9;

std::vector<Point> NoiseLine(const Space& space, Random& random) {
  Point start(space.dimensions());
  Point direction(space.dimensions());
  for (double& value : start) value = 2 * kReachOfLines * random.Uniform() - kReachOfLines;
  for (double& value : direction) value = kLineStep * (0.5 + random.Uniform());
  std::vector<Point> points;
  points.reserve(kPlacesOnLine.size());
  for (const double place : kPlacesOnLine) {
    points.push_back(space.FromUnit(Moved(start, place, direction)));
  }
  return points;
}

// With weights of norm 1, a difference of pure noise has that noise's standard deviation.
double DeviationOnLine(const std::vector<double>& values) {
  std::vector<double> differences;
  for (size_t first = 0; first + kPointsInDifference <= values.size(); ++first) {
    const std::vector<double> weights =
        DividedDifferenceWeights(std::span(kPlacesOnLine).subspan(first, kPointsInDifference));
    differences.push_back(Dot(weights, std::span(values).subspan(first)) / Norm(weights));
  }
  return MaxNorm(differences);
}

}  // namespace

std::vector<Point> NoiseTriples(const Space& space, Random& random) {
  std::vector<Point> points;
  for (int64_t triple = 0; triple < kTriples; ++triple) {
    Point unit(space.dimensions());
    for (double& value : unit) value = 2 * kReachOfTriples * random.Uniform() - kReachOfTriples;
    for (int step = 0; step < 3; ++step) {
      points.push_back(space.FromUnit(unit));
      for (double& value : unit) value += kTripleStep;
    }
  }
  return points;
}

double NoiseRatio(const Search& search, const std::vector<Point>& triples) {
  const SampleStore& samples = search.samples;
  std::vector<double> ratios;
  for (auto point = triples.begin(); point != triples.end(); point += 3) {
    const std::array rows = {samples.Find(point[0]), samples.Find(point[1]),
                             samples.Find(point[2])};
    if (std::ranges::min(rows) < 0) continue;
    double& ratio = ratios.emplace_back();
    for (int64_t output = 0; output < samples.outputs(); ++output) {
      const auto y = [&](int index) { return samples.y()[rows[index]][output]; };
      const double roughness =
          std::abs(y(0) - 2 * y(1) + y(2)) - kRoughnessOfRounding * std::abs(y(1));
      ratio = std::max(ratio, roughness / search.goal.Allowed(output, y(1)));
    }
  }
  return ratios.empty() ? 0 : Quantile(ratios, 0.5);
}

Resumable<> MeasureNoiseForDifferences(Search& search) {
  if (!search.slope_goal.by_differences()) co_return;
  const SampleStore& samples = search.samples;
  std::vector<std::vector<Point>> lines;
  std::vector<Point> points;
  while (std::ssize(lines) < std::min(kMostNoiseLines, search.Spare() / kEvaluationsForNoiseLine)) {
    Append(points, lines.emplace_back(NoiseLine(search.space, search.random)));
  }
  co_await search.EvaluateAuxiliary(std::move(points));
  std::erase_if(lines, [&](const std::vector<Point>& line) {
    return std::ranges::any_of(line, [&](const Point& point) {
      return samples.Find(point) < 0 || search.labels.At(point) != search.labels.At(line.front());
    });
  });
  if (lines.empty()) co_return;
  std::vector<double> deviations;
  for (int64_t output = 0; output < samples.outputs(); ++output) {
    std::vector<double> of_lines;
    for (const std::vector<Point>& line : lines) {
      const auto y = [&](const Point& point) { return samples.y()[samples.Find(point)][output]; };
      std::vector<double> values;
      values.reserve(line.size());
      for (const Point& point : line) values.push_back(y(point) - y(line.front()));
      of_lines.push_back(DeviationOnLine(values));
    }
    deviations.push_back(Quantile(of_lines, kQuantileOfLines));
  }
  search.slope_goal.SetNoise(std::move(deviations));
}

}  // namespace uat
