#include "fit/shape/probes.h"

#include <limits>
#include <numeric>

#include "base/indices.h"
#include "base/random.h"
#include "base/vectors.h"
#include "fit/folds.h"
#include "model/evaluate.h"

namespace uat {
namespace {

// Enough to tell a distance to about a tenth, and to meet a dip that holds a few rows in a hundred.
constexpr int64_t kProbedRows = 200;
constexpr int64_t kPointsOnLine = 32;
// A saddle is concave in only some directions, so among several inputs the worst of these counts.
constexpr int64_t kLinesThroughRow = 8;
// An error in a slope seldom keeps its sign for more than this part of the way to another row.
constexpr double kWayOfSlopeError = 0.25;

// The mean squared distance from a rising sequence: the one that lies midway between the largest
// value so far and the least still to come.
double MeanSquareFromRising(std::span<const double> values, double direction) {
  std::vector<double> least_to_come(values.size() + 1, std::numeric_limits<double>::infinity());
  for (size_t at = values.size(); at-- > 0;) {
    least_to_come[at] = std::min(least_to_come[at + 1], direction * values[at]);
  }
  double largest = -std::numeric_limits<double>::infinity();
  double sum = 0;
  for (size_t at = 0; at < values.size(); ++at) {
    largest = std::max(largest, direction * values[at]);
    sum += std::pow(direction * values[at] - (largest + least_to_come[at]) / 2, 2);
  }
  return sum / static_cast<double>(values.size());
}

// The mean squared distance from the lower convex hull, once that is raised by the mean gap.
double MeanSquareFromConvex(std::span<const double> places, std::span<const double> values) {
  const auto above_chord = [&](size_t left, size_t at, size_t right) {
    if (places[left] == places[right]) return 0.0;
    const double part = (places[at] - places[left]) / (places[right] - places[left]);
    return values[at] - std::lerp(values[left], values[right], part);
  };
  std::vector<size_t> hull;
  for (size_t next = 0; next < values.size(); ++next) {
    while (hull.size() > 1 && above_chord(hull[hull.size() - 2], hull.back(), next) >= 0) {
      hull.pop_back();
    }
    hull.push_back(next);
  }
  std::vector<double> gaps(values.size());
  for (size_t edge = 1; edge < hull.size(); ++edge) {
    for (size_t at = hull[edge - 1]; at < hull[edge]; ++at) {
      gaps[at] = above_chord(hull[edge - 1], at, hull[edge]);
    }
  }
  const auto count = static_cast<double>(gaps.size());
  const double mean = std::reduce(gaps.begin(), gaps.end()) / count;
  return std::max(0.0, Dot(gaps, gaps) / count - mean * mean);
}

}  // namespace

Probes::Probes(const Samples& samples)
    : samples_(Thinned(samples, kProbedRows, 0)), shuffled_(Consecutive(samples_.size())) {
  for (int64_t position = 0; position < samples_.size(); ++position) {
    for (int64_t input = 0; input < samples_.inputs(); ++input) {
      rows_.push_back(samples_.observations().inputs(samples_.Row(position), input));
    }
  }
  Random(0).Shuffle(shuffled_);
}

// The step in one input from a row to one of its partners, which are the rows in a random order. It
// is 0 if either has a gap.
double Probes::Difference(int64_t row, int64_t partner, int64_t input) const {
  const double difference = x()[shuffled_[(row + partner) % x().rows]][input] - x()[row][input];
  return std::isnan(difference) ? 0 : difference;
}

// A line through the row, which runs toward the partner in these inputs. Its points take the first
// input's values from other partners, so they lie where the rows are dense, as far as the domain
// allows.
Probes::Line Probes::LineThrough(int64_t row, int64_t partner, std::span<const int64_t> inputs,
                                 const Box& domain) const {
  std::vector<double> places(kPointsOnLine);
  for (int64_t other = 0; other < kPointsOnLine; ++other) {
    places[other] = Difference(row, other, inputs.front());
  }
  std::ranges::sort(places);
  const double run = Difference(row, partner, inputs.front());
  Line line;
  for (const double place : places) {
    std::vector<double> point(x()[row], x()[row + 1]);
    point[inputs.front()] += place;
    bool inside = true;
    for (const int64_t input : inputs.subspan(1)) {
      if (run != 0) point[input] += place / run * Difference(row, partner, input);
      inside &= point[input] >= domain.lower[input] && point[input] <= domain.upper[input];
    }
    if (!inside) continue;
    line.places.push_back(place);
    Append(line.points, point);
  }
  return line;
}

std::vector<double> Probes::OnLines(const Model& model, std::span<const int64_t> inputs,
                                    LineMeasure measure) const {
  std::vector<double> sums(model.outputs());
  for (int64_t row = 0; row < x().rows; ++row) {
    std::vector<double> worst(model.outputs());
    for (int64_t partner = 0; partner < (inputs.size() > 1 ? kLinesThroughRow : 1); ++partner) {
      const Line line = LineThrough(row, partner, inputs, model.domain());
      const auto count = std::ssize(line.places);
      const std::vector<double> predictions =
          Predictions(model, Matrix(line.points.data(), count, x().columns));
      std::vector<double> values(count);
      for (int64_t output = 0; count > 0 && output < model.outputs(); ++output) {
        for (int64_t at = 0; at < count; ++at) {
          values[at] = predictions[at * model.outputs() + output];
        }
        const double square = measure(line.places, values);
        if (std::isfinite(square)) worst[output] = std::max(worst[output], square);
      }
    }
    AddScaled(sums, 1, worst);
  }
  return RootMeans(std::move(sums));
}

std::vector<double> Probes::DistanceFromMonotone(const Model& model, int64_t input,
                                                 double direction) const {
  return OnLines(model, {&input, 1}, [&](auto /*places*/, std::span<const double> values) {
    return MeanSquareFromRising(values, direction);
  });
}

std::vector<double> Probes::DistanceFromConvex(const Model& model,
                                               std::span<const int64_t> inputs) const {
  return OnLines(model, inputs,
                 [](auto places, auto values) { return MeanSquareFromConvex(places, values); });
}

std::vector<double> Probes::SlopeErrors(const Model& model) const {
  const Table& supplied = samples_.observations().jacobians;
  std::vector<double> sums(model.outputs());
  std::vector<double> slopes(supplied.columns());
  for (int64_t row = 0; supplied.given() && row < x().rows; ++row) {
    Jacobian<double>(model, x().Rows(row, 1), {}, {slopes.data(), 1, supplied.columns()});
    for (int64_t at = 0; at < supplied.columns(); ++at) {
      const double error = (slopes[at] - supplied(samples_.Row(row), at)) * kWayOfSlopeError *
                           Difference(row, 0, at % model.inputs());
      if (!std::isnan(error)) sums[at / model.inputs()] += error * error;
    }
  }
  return RootMeans(std::move(sums));
}

std::vector<double> Probes::RootMeans(std::vector<double> sums) const {
  samples_.team().Sum(sums);
  for (double& sum : sums) sum = std::sqrt(sum / static_cast<double>(samples_.total_rows()));
  return sums;
}

}  // namespace uat
