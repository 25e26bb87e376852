#include "fit/default/screen.h"

#include "base/indices.h"
#include "base/random.h"
#include "fit/standardize.h"
#include "network/forward.h"

namespace uat {
namespace {

// In standard errors. Shuffling a column that the targets do not depend on changes the expected
// loss by exactly nothing, however much the network has come to use it.
constexpr double kClearRise = 2.5;

// A rise of this part of the loss is not put down to chance either, even if a few rows make most of
// it.
constexpr double kLargeRise = 0.5;

// Each row's weighted loss.
std::vector<double> RowLosses(const Trainer& trainer, const Network& network,
                              Matrix<const double> inputs, Matrix<const double> targets,
                              Matrix<const double> weights) {
  const std::vector<double> storage = Predictions(network, inputs);
  const Matrix predictions(storage.data(), targets.rows, targets.columns);
  std::vector<double> losses(targets.rows);
  for (int64_t row = 0; row < targets.rows; ++row) {
    for (int64_t output = 0; output < targets.columns; ++output) {
      losses[row] += weights[row][output] * trainer.losses().chosen[output].Value(
                                                predictions[row][output], targets[row][output]);
    }
  }
  return losses;
}

// How many of the samples' columns, from `first` on, come from one input.
int64_t FeaturesFrom(const Samples& samples, int64_t first) {
  const auto source = [&](int64_t index) {
    return samples.observations().Source(samples.columns()[index]);
  };
  int64_t end = first;
  while (end < samples.inputs() && source(end) == source(first)) ++end;
  return end - first;
}

// Adds up each column's rises, their squares, and the losses before, in the rows of `moments`.
void AddRises(const Trainer& trainer, const Trial& trial, Matrix<double> moments) {
  const Samples& samples = *trial.held_out;
  const std::vector<int64_t> positions = Consecutive(samples.size());
  Arena<double> arena(Arena<double>::SizeOf(2 * samples.size(), samples.inputs()) +
                      Arena<double>::SizeOf(2 * samples.size(), samples.outputs()));
  const Matrix<double> inputs = arena.Take(samples.size(), samples.inputs());
  const Matrix<double> shuffled = arena.Take(samples.size(), samples.inputs());
  const Matrix<double> targets = arena.Take(samples.size(), samples.outputs());
  const Matrix<double> weights = arena.Take(samples.size(), samples.outputs());
  samples.GatherInputs(positions, inputs);
  samples.GatherTargets(positions, kValues, targets, weights);
  Copy(inputs, shuffled);

  const Network network = trial.network(trainer.monitor().threads());
  const std::vector<double> before = RowLosses(trainer, network, inputs, targets, weights);
  Random random(trial.method.seed);
  for (int64_t column = 0; column < inputs.columns; column += FeaturesFrom(samples, column)) {
    trainer.monitor().Check();
    const int64_t count = FeaturesFrom(samples, column);
    const Permutation order(inputs.rows, random);
    for (int64_t row = 0; row < inputs.rows; ++row) {
      std::copy_n(inputs[order(row)] + column, count, shuffled[row] + column);
    }
    const std::vector<double> after = RowLosses(trainer, network, shuffled, targets, weights);
    for (int64_t row = 0; row < inputs.rows; ++row) {
      moments[0][column] += after[row] - before[row];
      moments[2][column] += before[row];
      moments[1][column] += std::pow(after[row] - before[row], 2);
    }
    Copy(inputs.Columns(column, count), shuffled.Columns(column, count));
  }
}

}  // namespace

bool IsClear(const Rise& rise) {
  return rise.sum >
         std::min(kClearRise * std::sqrt(rise.sum_of_squares), kLargeRise * rise.loss_before);
}

std::vector<int64_t> UsefulColumns(const Trainer& trainer, std::span<const Trial> trials) {
  const Samples& samples = trials.front().samples;
  const std::vector<int64_t>& columns = samples.columns();
  std::vector<double> storage(3 * columns.size());
  const Matrix<double> moments(storage.data(), 3, std::ssize(columns));
  for (const Trial& trial : trials) AddRises(trainer, trial, moments);
  trainer.monitor().Sum(storage);
  // Shuffling cannot show that an input matters if it hardly varies, but its slopes can.
  const std::vector<double> slopes = LargestSlopes(samples).along_input;
  std::vector<int64_t> useful;
  for (int64_t index = 0; index < moments.columns; index += FeaturesFrom(samples, index)) {
    const Rise rise{moments[0][index], moments[1][index], moments[2][index]};
    if (!IsClear(rise) && slopes[columns[index]] == 0) continue;
    std::copy_n(columns.begin() + index, FeaturesFrom(samples, index), std::back_inserter(useful));
  }
  return useful;
}

}  // namespace uat
