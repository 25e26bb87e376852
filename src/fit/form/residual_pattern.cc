#include "fit/form/residual_pattern.h"

#include <limits>

#include "base/vectors.h"
#include "fit/form/ridge.h"
#include "network/forward.h"

namespace uat {
namespace {

// On noise, the agreement of this many rows is within 0.15 of zero.
constexpr int64_t kRowsForAgreement = 400;
constexpr double kLeastAgreement = 0.4;

// These errors are shares of the targets' spread. Below kNegligibleError there is nothing left to
// gain. Measurements are seldom better than kErrorBelowNoise, and an error above kErrorOfNoise is
// taken for noise. Between those two, an output is tried if its held-out error is kOverfitFactor
// times its training error, as with few rows of a smooth law. It is also tried if another output's
// error is kNoisierFactor times its own, since that one's noise may have set the penalty for both.
constexpr double kNegligibleError = 1e-7;
constexpr double kErrorBelowNoise = 0.005;
constexpr double kErrorOfNoise = 0.1;
constexpr double kOverfitFactor = 2;
constexpr double kNoisierFactor = 3;

constexpr double kCorrelationOfAlike = 0.9;
constexpr int64_t kMostInputsInTrend = 100;

// [rows, columns], as the network scales them.
std::vector<double> ScaledColumns(const Network& network, const GatheredRows& rows,
                                  std::span<const int64_t> columns) {
  std::vector<double> values;
  for (int64_t row = 0; row < rows.size(); ++row) {
    for (const int64_t column : columns) {
      values.push_back(network.input_scaling()[column].Scaled(rows.x()[row][column]));
    }
  }
  return values;
}

int64_t NearestOtherRow(Matrix<const double> points, int64_t row) {
  int64_t nearest = row;
  double least = std::numeric_limits<double>::infinity();
  for (int64_t other = 0; other < points.rows; ++other) {
    double distance = 0;
    for (int64_t column = 0; column < points.columns && distance < least; ++column) {
      const double step = points[other][column] - points[row][column];
      distance += step * step;
    }
    if (other == row || distance >= least) continue;
    least = distance;
    nearest = other;
  }
  return nearest;
}

// For each output, its scaled targets less a linear fit, as a vector of length 1. A gap counts as
// 0.
std::vector<std::vector<double>> Detrended(const Network& network, const GatheredRows& rows,
                                           std::span<const int64_t> columns,
                                           std::span<const int64_t> outputs) {
  const int64_t count = rows.size();
  columns = columns.first(std::min<int64_t>({std::ssize(columns), kMostInputsInTrend, count / 2}));
  const std::vector<double> x = ScaledColumns(network, rows, columns);
  std::vector<double> y;
  for (int64_t row = 0; row < count; ++row) {
    for (const int64_t output : outputs) {
      const double value = network.output_scaling()[output].Scaled(rows.y()[row][output]);
      y.push_back(std::isfinite(value) ? value : 0);
    }
  }
  const RidgeFit fit =
      FitRidge({x.data(), count, std::ssize(columns)}, {y.data(), count, std::ssize(outputs)},
               std::vector(count, 1.0), count);
  std::vector<std::vector<double>> shapes(outputs.size());
  for (size_t at = 0; at < y.size(); ++at) {
    const auto row = static_cast<int64_t>(at / outputs.size());
    const bool gap = std::isnan(rows.y()[row][outputs[at % outputs.size()]]);
    shapes[at % outputs.size()].push_back(gap ? 0 : fit.residuals[at]);
  }
  for (std::vector<double>& shape : shapes) {
    if (const double length = Norm(shape); length > 0) Multiply(shape, 1 / length);
  }
  return shapes;
}

}  // namespace

std::vector<double> NeighbourAgreement(const Network& network, const GatheredRows& rows,
                                       std::span<const int64_t> columns) {
  const std::vector<double> scaled = ScaledColumns(network, rows, columns);
  const Matrix<const double> points(scaled.data(), rows.size(), std::ssize(columns));
  std::vector<double> x(rows.size() * rows.inputs);
  Copy(rows.x(), Matrix(x.data(), rows.size(), rows.inputs));
  const std::vector<double> fitted =
      Predictions<double>(network, {x.data(), rows.size(), rows.inputs});
  const auto sign = [&](int64_t row, int64_t output) {
    const double residual = rows.y()[row][output] - fitted[row * rows.outputs + output];
    return residual > 0 ? 1.0 : residual < 0 ? -1.0 : 0.0;
  };
  const int64_t count = std::min(rows.size(), kRowsForAgreement);
  std::vector<double> agreement(rows.outputs);
  for (int64_t row = 0; row < count; ++row) {
    const int64_t nearest = NearestOtherRow(points, row);
    for (int64_t output = 0; output < rows.outputs; ++output) {
      agreement[output] += sign(row, output) * sign(nearest, output) / static_cast<double>(count);
    }
  }
  return agreement;
}

std::vector<int64_t> ImprovableOutputs(std::span<const OutputStanding> outputs) {
  double worst = 0;
  for (const OutputStanding& output : outputs) worst = std::fmax(worst, output.held_out_error);
  std::vector<int64_t> found;
  for (int64_t index = 0; index < std::ssize(outputs); ++index) {
    const auto [error, training_error, agreement] = outputs[index];
    const bool held_back =
        error > kOverfitFactor * training_error || worst > kNoisierFactor * error;
    const bool improvable = agreement > kLeastAgreement || error < kErrorBelowNoise ||
                            (error < kErrorOfNoise && held_back);
    if (error > kNegligibleError && improvable) found.push_back(index);
  }
  // An easy output gains the most from a network of its own.
  std::ranges::stable_sort(found, {}, [&](int64_t index) {
    return std::pair(outputs[index].agreement <= kLeastAgreement, outputs[index].held_out_error);
  });
  return found;
}

std::vector<std::vector<int64_t>> AlikeOutputs(const Network& network, const GatheredRows& rows,
                                               std::span<const int64_t> columns,
                                               std::span<const int64_t> outputs, int64_t most) {
  const std::vector<std::vector<double>> shapes = Detrended(network, rows, columns, outputs);
  std::vector<double> likeness(outputs.size(), -1);  // to the nearest start
  std::vector<int64_t> start_of(outputs.size());
  for (int64_t count = 0; count < most; ++count) {
    const int64_t start = std::ranges::min_element(likeness) - likeness.begin();
    if (likeness[start] >= kCorrelationOfAlike) break;
    for (int64_t index = 0; index < std::ssize(outputs); ++index) {
      const double correlation = index == start ? 1 : std::abs(Dot(shapes[index], shapes[start]));
      if (correlation <= likeness[index]) continue;
      likeness[index] = correlation;
      start_of[index] = start;
    }
  }
  std::vector<int64_t> starts;
  std::vector<std::vector<int64_t>> groups;
  for (size_t index = 0; index < outputs.size(); ++index) {
    const int64_t group = std::ranges::find(starts, start_of[index]) - starts.begin();
    if (group == std::ssize(starts)) {
      starts.push_back(start_of[index]);
      groups.emplace_back();
    }
    groups[group].push_back(outputs[index]);
  }
  for (std::vector<int64_t>& group : groups) std::ranges::sort(group);
  return groups;
}

}  // namespace uat
