#include "approximate/check/gaps.h"

#include <algorithm>
#include <numeric>

#include "approximate/divided_differences.h"
#include "base/vectors.h"

namespace uat {
namespace {

// To each side of a gap, beyond its own two samples. With fewer, a wave's wide gaps outrank a kink.
constexpr int kNeighboursOfGap = 2;
// They are at least this share of the gap apart, or a close pair would magnify its rounding.
constexpr double kLeastSpacingOfNeighbours = 0.5;
// At a kink the estimate is about a tenth of the error that a smooth model can have there.
constexpr double kLeastRatioOfGap = 0.03;
// Among this many samples, random probes cover the gaps that are merely wide. So a gap is halved
// only if its estimate is this many times that of the gap of this rank, as at a kink or a jump.
constexpr int64_t kManySamplesOnLine = 1000;
constexpr double kOutstandingOverOrdinary = 300;
constexpr int64_t kRankOfOrdinaryGap = 16;
// In unit coordinates. A jump has been pinned down by then.
constexpr double kNarrowestGap = 1e-12;
// A step is this many times as steep as the gaps beside it.
constexpr double kSteepnessOfStep = 1000;

struct PlacedSample {
  double place;  // in unit coordinates
  int64_t sample;
  std::optional<int32_t> label;
};

std::vector<PlacedSample> InOrder(const Search& search) {
  const int64_t input = search.space.free().front();
  std::vector<PlacedSample> placed;
  for (int64_t sample = 0; sample < search.samples.size(); ++sample) {
    const std::span<const double> x = search.samples.x().Row(sample);
    if (!search.space.box().Contains(x)) continue;
    placed.push_back({search.space.scaling()[input].Scaled(x[input]), sample, search.labels.At(x)});
  }
  std::ranges::stable_sort(placed, {}, &PlacedSample::place);
  return placed;
}

// The interpolation error in the gap that ends at `upper`, as a ratio to the goal. Only one
// region's samples take part.
double EstimatedRatioInGap(const Search& search, const std::vector<PlacedSample>& placed,
                           int64_t upper) {
  const PlacedSample& end = placed[upper];
  const double width = end.place - placed[upper - 1].place;
  if (width < kNarrowestGap || placed[upper - 1].label != end.label) return 0;
  std::vector<double> places;  // in widths from the middle
  std::vector<int64_t> samples;
  for (const int64_t side : {-1, 1}) {
    int taken = 0;
    for (int64_t index = side < 0 ? upper - 1 : upper;
         index >= 0 && index < std::ssize(placed) && taken <= kNeighboursOfGap &&
         placed[index].label == end.label;
         index += side) {
      const double place = (placed[index].place - end.place) / width + 0.5;
      if (taken > 0 && std::abs(place - places.back()) < kLeastSpacingOfNeighbours) continue;
      places.push_back(place);
      samples.push_back(placed[index].sample);
      ++taken;
    }
  }
  // The last term of Newton's polynomial adds the furthest sample, so the product leaves it out.
  double product = 1 / MaxNorm(places);
  for (const double place : places) product *= std::abs(place);
  const std::vector<double> weights = DividedDifferenceWeights(places);
  const Matrix<const double> y = search.samples.y();
  double estimate = 0;
  for (int64_t output = 0; output < y.columns; ++output) {
    const double value = y[end.sample][output];
    double difference = 0;
    for (size_t index = 0; index < samples.size(); ++index) {
      difference += weights[index] * (y[samples[index]][output] - value);
    }
    estimate =
        std::max(estimate, product * std::abs(difference) / search.goal.Allowed(output, value));
  }
  return estimate;
}

// Whether any point from one sample to the next is known to have another label than the first.
bool HoldsBorder(const Search& search, const PlacedSample& from, const PlacedSample& to) {
  const int64_t input = search.space.free().front();
  for (int64_t point = 0; point < search.labels.size(); ++point) {
    const double place = search.space.scaling()[input].Scaled(search.labels.x()[point][input]);
    if (from.place <= place && place <= to.place && search.labels[point] != from.label) return true;
  }
  return false;
}

}  // namespace

std::vector<Point> MiddlesOfWorstGaps(const Search& search, int64_t most) {
  std::vector<Point> points;
  if (search.space.dimensions() != 1 || most <= 0) return points;
  const std::vector<PlacedSample> placed = InOrder(search);
  std::vector<double> estimates(placed.size());
  for (int64_t upper = 1; upper < std::ssize(placed); ++upper) {
    estimates[upper] = EstimatedRatioInGap(search, placed, upper);
  }
  double least = kLeastRatioOfGap;
  if (std::ssize(placed) >= kManySamplesOnLine) {
    least = std::max(least, kOutstandingOverOrdinary *
                                estimates[LargestFirst(estimates, kRankOfOrdinaryGap).back()]);
  }
  for (const int64_t upper : LargestFirst(estimates, most)) {
    if (estimates[upper] < least) break;
    const double middle = std::midpoint(placed[upper - 1].place, placed[upper].place);
    points.push_back(search.space.FromUnit({&middle, 1}));
  }
  return points;
}

bool HasUnsampledStep(const Search& search) {
  const std::vector<PlacedSample> placed = InOrder(search);
  const Matrix<const double> y = search.samples.y();
  for (int64_t output = 0; output < y.columns; ++output) {
    const auto value = [&](int64_t at) { return y[placed[at].sample][output]; };
    const auto rise = [&](int64_t upper) { return std::abs(value(upper) - value(upper - 1)); };
    const auto width = [&](int64_t upper) { return placed[upper].place - placed[upper - 1].place; };
    for (int64_t upper = 2; upper + 1 < std::ssize(placed); ++upper) {
      const auto is_flat = [&](int64_t beside) {
        return kSteepnessOfStep * rise(beside) * width(upper) < rise(upper) * width(beside);
      };
      const double allowed =
          search.goal.Allowed(output, value(upper - 1)) + search.goal.Allowed(output, value(upper));
      if (rise(upper) > allowed && is_flat(upper - 1) && is_flat(upper + 1) &&
          !HoldsBorder(search, placed[upper - 1], placed[upper])) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace uat
