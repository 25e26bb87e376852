#include "fit/spread/spread_points.h"

#include "base/vectors.h"
#include "fit/standardize.h"

namespace uat {
namespace {

// A point moves at most this part of the way to another row. The larger box extends each side by
// kBoxMargin of its length at each end.
constexpr double kMostStepToRow = 0.15;
constexpr double kBoxMargin = 0.3;

}  // namespace

FeatureSpace::FeatureSpace(const Model& model, Matrix<const double> rows) : rows_(rows) {
  const Encoding* encoding = model.encoding();
  const auto is_number = [&](int64_t feature) {
    return encoding == nullptr ||
           (encoding->IsSmooth(feature) && (*encoding)[encoding->source(feature)].harmonics == 0);
  };
  for (int64_t feature = 0; feature < rows.columns; ++feature) {
    const int64_t input = encoding != nullptr ? encoding->source(feature) : feature;
    scaling_.push_back({.logarithmic = is_number(feature) && model.IsLogarithmicInput(input)});
  }
  const Observations table{.inputs = rows, .targets = rows, .weights = {}, .jacobians = {}};
  const Coordinates raw{Scaling(scaling_), Scaling(rows.columns)};
  const Team alone;
  const Samples samples(table, raw, alone);
  const Scaling standard = Standardized(raw.inputs, samples, table.inputs);
  box_ = Extent(samples, table.inputs);
  for (int64_t feature = 0; feature < rows.columns; ++feature) {
    if (box_.lower[feature] == box_.upper[feature]) continue;
    varying_.push_back(feature);
    if (!is_number(feature)) continue;
    numbers_.push_back(feature);
    scaling_[feature] = standard[feature];
    box_.lower[feature] = standard[feature].Scaled(box_.lower[feature]);
    box_.upper[feature] = standard[feature].Scaled(box_.upper[feature]);
  }
  if (varying_.empty()) {
    varying_.push_back(0);
    scaling_[0] = standard[0];
  }
}

std::vector<double> FeatureSpace::Scaled(const std::vector<double>& points) const {
  std::vector<double> scaled;
  for (size_t first = 0; first < points.size(); first += rows_.columns) {
    for (const int64_t feature : varying_) {
      scaled.push_back(scaling_[feature].Scaled(points[first + feature]));
    }
  }
  return scaled;
}

Network FeatureSpace::Reading(const Stack& stack) const {
  Stack wide = WithUnusedInputs(stack, varying_, rows_.columns);
  Network network(std::move(wide.architecture), std::move(wide.parameters));
  network.SetInputScaling(Scaling(scaling_));
  return network;
}

std::vector<double> FeatureSpace::NearRows(int64_t count, Random& random) const {
  std::vector<double> points;
  const Permutation order(rows_.rows, random);
  for (int64_t point = 0; point < count; ++point) {
    Append(points, rows_.Row(order(point % rows_.rows)));
    const double* other = rows_[random.Below(rows_.rows)];
    const double step = kMostStepToRow * random.Uniform();
    for (const int64_t feature : numbers_) {
      double& value = points[point * rows_.columns + feature];
      value = std::lerp(value, other[feature], step);
    }
  }
  return points;
}

std::vector<double> FeatureSpace::InLargerBox(int64_t count, Random& random) const {
  std::vector<double> points;
  for (int64_t point = 0; point < count && !numbers_.empty(); ++point) {
    Append(points, rows_.Row(random.Below(rows_.rows)));
    const int64_t surely = numbers_[random.Below(std::ssize(numbers_))];
    const double chance = random.Uniform();
    for (const int64_t feature : numbers_) {
      if (feature != surely && random.Uniform() > chance) continue;
      const double part = (1 + 2 * kBoxMargin) * random.Uniform() - kBoxMargin;
      points[point * rows_.columns + feature] =
          scaling_[feature].Unscaled(std::lerp(box_.lower[feature], box_.upper[feature], part));
    }
  }
  return points;
}

double FeatureSpace::Overshoot(std::span<const double> point) const {
  double most = 0;
  for (const int64_t feature : numbers_) {
    const double value = scaling_[feature].Scaled(point[feature]);
    const double outside = std::max(box_.lower[feature] - value, value - box_.upper[feature]);
    most = std::max(most, outside / (box_.upper[feature] - box_.lower[feature]));
  }
  return std::min(1.0, most / kBoxMargin);
}

}  // namespace uat
