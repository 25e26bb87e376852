#include "fit/levels/between_levels.h"

#include <numeric>

#include "base/vectors.h"
#include "fit/folds.h"
#include "fit/levels/disagreement.h"
#include "fit/shape/shaped_trial.h"
#include "fit/warnings.h"
#include "network/forward.h"

namespace uat {
namespace {

constexpr int64_t kLevelProbes = 500;
// The filled table has about as many new rows as old, within these limits.
constexpr int64_t kLeastFilledRows = 1000;
constexpr int64_t kMostFilledRows = 5000;

// A swing is too large if its mean square is this share of that between the interpolant and
// straight lines. The share is small because a swing's largest error is several times its root mean
// square. But if the variance among the folds' networks is under kAgreementOverSwing of the swing,
// the interpolant is the likelier to be wrong, and the larger share applies.
constexpr double kSwingOverStraightLines = 0.02;
constexpr double kAgreementOverSwing = 0.1;
constexpr double kAgreedSwingOverStraightLines = 0.25;

// The largest of a smooth error is about this many times its root mean square.
constexpr double kLargestOverRms = 3;

// Numbers of levels. Leaving out one of this many tests no more than a straight line.
constexpr size_t kUntestableLevels = 3;
// With up to this many, few can be left out, and the rest are too few to test a higher polynomial.
constexpr size_t kWeaklyTestedLevels = 5;
// An input that could not be tested for another reason is mentioned up to this many.
constexpr size_t kLevelsWorthAWarning = 12;

}  // namespace

LevelCheck::LevelCheck(const Trial& trial, const Samples& samples, std::vector<LevelInput> inputs,
                       int threads)
    : samples_(samples.WithColumns(trial.samples.columns())),
      threads_(threads),
      interpolant_(trial.network(threads), samples_, std::move(inputs)),
      probes_(interpolant_.Sample(kLevelProbes, 1)) {}

std::vector<double> LevelCheck::PredictionsOf(const Trial& trial) const {
  std::vector<int64_t> places;
  for (const int64_t column : trial.samples.columns()) {
    places.push_back(std::ranges::lower_bound(samples_.columns(), column) -
                     samples_.columns().begin());
  }
  const Stack stack = WithUnusedInputs(trial.stack(), places, samples_.inputs());
  return Predictions(Network(stack.architecture, stack.parameters, {.threads = threads_}),
                     Matrix(probes_.inputs.data(), probes_.rows, samples_.inputs()));
}

double LevelCheck::MeanSquareFromSmooth(std::span<const double> values) const {
  const std::vector<double> differences = Moved(probes_.smooth, -1, values);
  std::vector sums{Dot(differences, differences), static_cast<double>(differences.size())};
  samples_.team().Sum(sums);
  return sums[0] / sums[1];
}

LevelErrors LevelCheck::Measure(const Trial& trial) const {
  const std::vector<double> predictions = PredictionsOf(trial);
  const double swing = MeanSquareFromSmooth(predictions);
  return {swing, swing + interpolant_.scaled_squared_error(), Summarize(predictions)};
}

bool LevelCheck::IsTooLarge(double swing, double noise, const std::vector<Trial>& folds) const {
  const double of_lines = MeanSquareFromSmooth(probes_.straight);
  if (swing <= std::max({noise, kSwingOverStraightLines * of_lines, kLeastSwing})) return false;
  if (folds.size() < 2 || swing > kAgreedSwingOverStraightLines * of_lines) return true;
  std::vector<std::vector<double>> predictions;
  for (const Trial& fold : folds) predictions.push_back(PredictionsOf(fold));
  const std::vector<double> variances = Variances(predictions, samples_.outputs());
  std::vector sums{std::reduce(variances.begin(), variances.end()),
                   static_cast<double>(variances.size())};
  samples_.team().Sum(sums);
  return sums[0] / sums[1] > kAgreementOverSwing * swing;
}

FitRows LevelCheck::FilledRows() {
  const Observations& data = samples_.observations();
  const Coordinates& coordinates = samples_.coordinates();
  const int64_t inputs = data.inputs.columns();
  const int64_t outputs = samples_.outputs();
  const Samples old = Thinned(samples_, kMostFilledRows, 0);
  const BetweenLevels added = interpolant_.Sample(std::max(kLeastFilledRows, old.total_rows()), 2);
  filled_.resize((old.size() + added.rows) * (inputs + outputs + 1));
  const Matrix table(filled_.data(), old.size() + added.rows, inputs + outputs + 1);
  for (int64_t position = 0; position < old.size(); ++position) {
    const int64_t row = old.Row(position);
    double* next = table[position];
    for (int64_t input = 0; input < inputs; ++input) *next++ = data.inputs(row, input);
    for (int64_t output = 0; output < outputs; ++output) *next++ = data.targets(row, output);
    *next = data.Weight(row) / old.total_weight() * static_cast<double>(old.total_rows());
  }
  for (int64_t point = 0; point < added.rows; ++point) {
    double* row = table[old.size() + point];
    for (int64_t index = 0; index < samples_.inputs(); ++index) {
      const int64_t column = samples_.columns()[index];
      row[column] =
          coordinates.inputs[column].Unscaled(added.inputs[point * samples_.inputs() + index]);
    }
    for (int64_t output = 0; output < outputs; ++output) {
      row[inputs + output] =
          coordinates.outputs[output].Unscaled(added.smooth[point * outputs + output]);
    }
    row[inputs + outputs] = 1;
  }
  const Matrix<const double> all = table;
  filled_table_ = {.inputs = all.Columns(0, inputs),
                   .targets = all.Columns(inputs, outputs),
                   .weights = all.Columns(inputs + outputs, 1),
                   .jacobians = {},
                   .has_gaps = data.has_gaps};
  if (data.shape) filled_table_.shape = std::make_shared<const Shape>(ShapeOf(data));
  return {Samples(filled_table_, coordinates, samples_.team()).WithColumns(samples_.columns()),
          std::nullopt};
}

// The distance to the interpolant, and the interpolant's own error, are taken to be independent.
ErrorSummary LevelCheck::Summarize(std::span<const double> predictions) const {
  const size_t outputs = samples_.outputs();
  const double rows = samples_.team().Total(static_cast<double>(probes_.rows));
  ErrorSummary errors{
      static_cast<int64_t>(rows), std::vector<double>(outputs), {}, std::vector<double>(outputs)};
  for (size_t at = 0; at < predictions.size(); ++at) {
    const Scaling::Column& column = samples_.coordinates().outputs.columns()[at % outputs];
    const double error =
        std::abs(column.Unscaled(predictions[at]) - column.Unscaled(probes_.smooth[at]));
    errors.rmse[at % outputs] += error * error / rows;
    errors.largest[at % outputs] = std::max(errors.largest[at % outputs], error);
  }
  samples_.team().Sum(errors.rmse);
  samples_.team().Max(errors.largest);
  for (size_t output = 0; output < outputs; ++output) {
    const double own = interpolant_.squared_errors()[output];
    errors.rmse[output] = std::sqrt(errors.rmse[output] + own);
    errors.largest[output] = std::hypot(errors.largest[output], kLargestOverRms * std::sqrt(own));
  }
  return errors;
}

bool HasUntestableLevels(const LevelInput& input) {
  return input.levels.size() <= kUntestableLevels;
}

std::vector<std::string> LevelWarnings(const Samples& samples, std::span<const LevelInput> inputs,
                                       bool tested) {
  std::vector<int64_t> too_few;
  std::vector<int64_t> untested;
  std::vector<int64_t> weakly_tested;
  for (const LevelInput& input : inputs) {
    const int64_t source = samples.observations().Source(samples.columns()[input.index]);
    if (HasUntestableLevels(input)) {
      too_few.push_back(source);
    } else if (input.levels.size() <= kLevelsWorthAWarning && !(tested && input.crossed)) {
      untested.push_back(source);
    } else if (input.levels.size() <= kWeaklyTestedLevels) {
      weakly_tested.push_back(source);
    }
  }
  std::vector<std::string> warnings;
  if (!too_few.empty()) {
    warnings.push_back(Join("There are only two or three levels of ", Numbered("input", too_few),
                            ", so nothing between them was tested. An input that takes no other "
                            "values is better named among the categories."));
  }
  if (!untested.empty()) {
    warnings.push_back(Join("There are few levels of ", Numbered("input", untested),
                            ", and none could be held out, so nothing between them was tested."));
  }
  if (!weakly_tested.empty()) {
    warnings.push_back(Join("Only two or three levels of ", Numbered("input", weakly_tested),
                            " could be held out, so the error between them is a rough estimate."));
  }
  return warnings;
}

}  // namespace uat
