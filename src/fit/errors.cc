#include "fit/errors.h"

#include <algorithm>
#include <limits>

#include "base/random.h"
#include "fit/folds.h"
#include "model/evaluate.h"

namespace uat {
namespace {

constexpr int64_t kValuesAtOnce = 1 << 16;
constexpr int64_t kRowsForFloatError = 100'000;

// The predictions that are kept for error bars, from each set of samples.
constexpr double kMostRowsKept = 3000;
constexpr double kMostValuesKept = 1 << 20;

// Squared errors are sorted by their binary exponents, from minus this to this.
constexpr int kMostExponent = 128;
constexpr double kDominantShare = 2.0 / 3;

int64_t DominantRows(std::span<const double> histogram) {
  const Matrix bins(histogram.data(), std::ssize(histogram) / 2, 2);
  double wanted = 0;
  for (int64_t bin = 0; bin < bins.rows; ++bin) wanted += kDominantShare * bins[bin][1];
  double rows = 0;
  for (int64_t bin = bins.rows - 1; bin >= 0 && wanted > 0; --bin) {
    rows += bins[bin][0] * (bins[bin][1] > wanted ? wanted / bins[bin][1] : 1);
    wanted -= bins[bin][1];
  }
  return static_cast<int64_t>(std::ceil(rows));
}

double Distance(double first, double second) {
  const double distance = std::abs(first - second);
  return std::isnan(distance) ? std::numeric_limits<double>::infinity() : distance;
}

// Calls visit(first, x) with consecutive chunks of the samples' rows of this table.
void InChunks(const Samples& samples, const Table& inputs,
              FunctionRef<void(int64_t, Matrix<const double>)> visit) {
  const int64_t chunk = CeilDivide(kValuesAtOnce, std::max(inputs.columns(), samples.outputs()));
  std::vector<double> storage(std::min(chunk, samples.size()) * inputs.columns());
  for (int64_t first = 0; first < samples.size(); first += chunk) {
    const Matrix<double> x(storage.data(), std::min(chunk, samples.size() - first),
                           inputs.columns());
    inputs.Visit([&](auto values) {
      for (int64_t row = 0; row < x.rows; ++row) {
        std::ranges::copy(values.Row(samples.Row(first + row)), x[row]);
      }
    });
    visit(first, x);
  }
}

}  // namespace

Errors::Errors(const Coordinates& coordinates) : histogram_(2 * (2 * size_t{kMostExponent} + 1)) {
  for (const Scaling::Column& column : coordinates.outputs.columns()) {
    units_.push_back(column.logarithmic ? std::exp(column.shift) : std::abs(column.scale));
  }
  squares_ = sizes_ = largest_ = weights_ = target_sizes_ = std::vector<double>(units_.size());
  predictions_.resize(units_.size());
}

void Errors::Add(const Network& network, const Samples& samples) {
  InChunks(samples, samples.observations().inputs, [&](int64_t first, Matrix<const double> x) {
    AddRows(samples, first, Predictions(network, x));
  });
}

void Errors::Add(const Model& model, const Samples& samples) {
  InChunks(samples, samples.observations().callers_inputs(),
           [&](int64_t first, Matrix<const double> x) {
             AddRows(samples, first, Predictions(model, x));
           });
}

void Errors::AddRows(const Samples& samples, int64_t first, std::span<const double> predictions) {
  const Matrix y(predictions.data(), std::ssize(predictions) / samples.outputs(),
                 samples.outputs());
  const double share_kept =
      std::min(kMostRowsKept, kMostValuesKept / static_cast<double>(y.columns)) /
      static_cast<double>(samples.total_rows());
  for (int64_t index = 0; index < y.rows; ++index) {
    const int64_t row = samples.Row(first + index);
    const double weight = samples.observations().Weight(row);
    const bool kept =
        share_kept >= 1 || Random(RowKey(samples.observations(), row, 3)).Uniform() < share_kept;
    double of_row = 0;
    for (int64_t output = 0; output < y.columns; ++output) {
      const double target = samples.observations().targets(row, output);
      if (std::isnan(target)) continue;
      const double error = Distance(y[index][output], target);
      const double square = weight * std::pow(error / units_[output], 2);
      squares_[output] += square;
      of_row += square;
      sizes_[output] += weight * error / units_[output];
      largest_[output] = std::max(largest_[output], error);
      weights_[output] += weight;
      target_sizes_[output] += weight * std::abs(target / units_[output]);
      largest_target_ = std::max(largest_target_, std::abs(target));
      if (kept) predictions_[output].push_back({row, y[index][output]});
    }
    const int64_t bin =
        kMostExponent + std::clamp(std::ilogb(of_row), -kMostExponent, kMostExponent);
    histogram_[2 * bin] += 1;
    histogram_[2 * bin + 1] += of_row;
  }
  rows_ += y.rows;
}

ErrorSummary Errors::Summary(const Team& team) && {
  team.Sum(squares_);
  team.Sum(sizes_);
  team.Max(largest_);
  team.Sum(weights_);
  team.Sum(target_sizes_);
  team.Max({&largest_target_, 1});
  team.Sum(histogram_);
  ErrorSummary summary;
  summary.largest_target = largest_target_;
  summary.predictions = std::move(predictions_);
  summary.dominant_rows = DominantRows(histogram_);
  summary.rows = static_cast<int64_t>(team.Total(static_cast<double>(rows_)));
  for (size_t output = 0; output < units_.size(); ++output) {
    const double weight = weights_[output];
    summary.rmse.push_back(units_[output] * std::sqrt(squares_[output] / weight));
    summary.mean_target_size.push_back(units_[output] * (target_sizes_[output] / weight));
    summary.mean_absolute.push_back(units_[output] * (sizes_[output] / weight));
    summary.largest.push_back(weight > 0 ? largest_[output]
                                         : std::numeric_limits<double>::quiet_NaN());
  }
  return summary;
}

ErrorSummary MeasureErrors(const Model& model, const Samples& samples) {
  Errors errors(samples.coordinates());
  errors.Add(model, samples);
  return std::move(errors).Summary(samples.team());
}

double FloatError(const Model& model, Matrix<const double> x) {
  std::vector<float> storage(x.rows * x.columns);
  const Matrix<float> rounded(storage.data(), x.rows, x.columns);
  Copy(x, rounded);
  const std::vector<double> exact = Predictions(model, x);
  const std::vector<float> in_float = Predictions<float>(model, rounded);
  double largest = 0;
  for (size_t index = 0; index < exact.size(); ++index) {
    largest = std::max(largest, Distance(exact[index], in_float[index]));
  }
  return largest;
}

double FloatError(const Model& model, const Samples& samples) {
  double largest = 0;
  InChunks(Thinned(samples, kRowsForFloatError, 0), samples.observations().callers_inputs(),
           [&](int64_t /*first*/, Matrix<const double> x) {
             largest = std::max(largest, FloatError(model, x));
           });
  samples.team().Max({&largest, 1});
  return largest;
}

}  // namespace uat
