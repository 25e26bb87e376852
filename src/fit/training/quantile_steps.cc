#include "fit/training/quantile_steps.h"

#include <algorithm>

#include "fit/folds.h"
#include "optimize/join_ranks.h"

namespace uat {
namespace {

// Enough for some dozens of rows in each bin.
constexpr int64_t kRowsForQuantiles = 4000;
// This share of the rows at each end lies outside the bins, so that a wild value stretches none.
constexpr double kTailShare = 0.002;
// Scaled values that are closer than this count as one, since float could not place a step between.
constexpr double kNarrowestBin = 1e-4;
// A value that many rows share, such as a zero, counts as this share of them at most, or it would
// use up bins that it cannot fill.
constexpr double kLargestTie = 0.03;

}  // namespace

QuantileSteps::QuantileSteps(const Samples& samples) : inputs_(samples.inputs()) {
  const Samples some = Thinned(samples, kRowsForQuantiles, 0);
  std::vector<double> values = some.AllInputs();
  JoinRanks(values, some.team());
  std::vector<double> column(some.total_rows());
  const double largest_tie = std::max(1.0, kLargestTie * static_cast<double>(column.size()));
  for (int64_t input = 0; input < some.inputs(); ++input) {
    for (int64_t row = 0; row < some.total_rows(); ++row) {
      column[row] = values[row * some.inputs() + input];
    }
    std::ranges::sort(column);
    Levels& levels = inputs_[input];
    double below = 0;
    for (auto first = column.begin(); first != column.end();) {
      const auto end = std::upper_bound(first, column.end(), *first + kNarrowestBin);
      const double rows = std::min(static_cast<double>(end - first), largest_tie);
      levels.values.push_back(*first);
      levels.shares.push_back(below + rows / 2);
      below += rows;
      first = end;
    }
    for (double& share : levels.shares) share /= below;
    // A rare flag may be constant in the sample.
    if (levels.values.size() == 1) levels = {{column[0] - 1, column[0] + 1}, {0, 1}};
  }
}

int64_t QuantileSteps::Units(int64_t most_steps) const {
  int64_t units = 0;
  for (const Levels& levels : inputs_) units += levels.Steps(most_steps);
  return units;
}

// Each edge is a level of its own, and leaves enough levels for the edges after it.
std::vector<double> QuantileSteps::Levels::Edges(int64_t steps, double shift) const {
  std::vector<double> edges;
  int64_t level = -1;
  for (int64_t edge = 0; edge <= steps; ++edge) {
    const double place = static_cast<double>(edge) + (edge == 0 || edge == steps ? 0 : shift);
    const double share = std::lerp(kTailShare, 1 - kTailShare, place / static_cast<double>(steps));
    const int64_t nearest = std::ranges::upper_bound(shares, share) - shares.begin();
    level = std::clamp<int64_t>(edge == 0 ? nearest - 1 : nearest, level + 1,
                                std::ssize(values) - 1 - (steps - edge));
    edges.push_back(values[level]);
  }
  return edges;
}

void QuantileSteps::Write(const Architecture& layers, Random& random,
                          std::span<double> parameters) const {
  int64_t most_steps = 1;
  while (Units(most_steps) < layers[0].outputs) ++most_steps;
  std::ranges::fill(parameters.first(layers.offset(1)), 0);
  const Matrix<double> weights = layers.Weights(parameters.data(), 0);
  const std::span<double> bias = layers.Bias(parameters.data(), 0);
  int64_t unit = 0;
  for (int64_t input = 0; input < weights.rows; ++input) {
    const Levels& levels = inputs_[input];
    const std::vector<double> edges =
        levels.Edges(levels.Steps(most_steps), random.Uniform() - 0.5);
    // The argument of tanh goes from -1 to 1 across the bin.
    for (size_t bin = 0; bin + 1 < edges.size(); ++bin) {
      weights[input][unit] = 2 / (edges[bin + 1] - edges[bin]);
      bias[unit] = -1 - weights[input][unit] * edges[bin];
      ++unit;
    }
  }
}

}  // namespace uat
