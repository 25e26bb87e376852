#include "fit/waves/oscillations.h"

#include <numbers>
#include <set>

#include "base/vectors.h"
#include "fit/folds.h"
#include "fit/standardize.h"
#include "network/forward.h"

namespace uat {
namespace {

// These bound the search to a few hundredths of a second, and to about a thousand cycles.
constexpr int64_t kRowsForWaves = 3000;
constexpr size_t kMostWaveAxes = 16;

// A fit whose mean squared error is below this share of the variance is left alone, since the
// residuals of any good approximation oscillate. Otherwise a second fit is worth its time if the
// waves explain kLeastShareOfWaves of the first one's error. Waves that are found in the targets,
// and not in the residuals, must also by themselves come within the factor kRivalByWaves of that
// error.
constexpr double kTooGoodForWaves = 1e-5;
constexpr double kLeastShareOfWaves = 0.1;
constexpr double kRivalByWaves = 1.2;

// An input passes through as the sine of at most this, which is linear to 0.2%.
constexpr double kPassingAngle = 0.1;

std::vector<int64_t> NumberColumns(const Samples& samples) {
  const Observations& data = samples.observations();
  std::vector<int64_t> columns;
  for (int64_t index = 0; index < samples.inputs() && columns.size() < kMostWaveAxes; ++index) {
    const int64_t column = samples.columns()[index];
    if (data.encoding == nullptr ||
        (*data.encoding)[data.Source(column)].kind == InputEncoding::kNumber) {
      columns.push_back(index);
    }
  }
  return columns;
}

// The targets less the trial's predictions, and the weights, each [rows, outputs].
struct ScaledErrors {
  std::vector<double> targets;
  std::vector<double> residuals;
  std::vector<double> weights;
};

ScaledErrors ErrorsOf(const Trial& trial, const Samples& rows, int threads) {
  const Samples samples = rows.WithColumns(trial.samples.columns());
  const std::vector<double> x = samples.AllInputs();
  const Network network = trial.network(threads);
  std::vector<double> y = Predictions(network, Matrix(x.data(), samples.size(), samples.inputs()));
  const auto [targets, weights] = samples.AllTargets();
  if (samples.coordinates().counts) {
    for (double& value : y) value = std::exp(value);
  }
  return {targets, Moved(targets, -1, y), weights};
}

// Each output's mean squared held-out error, in the layers' coordinates.
std::vector<double> HeldOutSquares(const Choice& choice, int threads) {
  const size_t outputs = choice.result.architecture.outputs();
  std::vector<double> sums(2 * outputs);
  for (const Trial& run : choice.held_out_runs) {
    const ScaledErrors errors = ErrorsOf(run, *run.held_out, threads);
    for (size_t index = 0; index < errors.weights.size(); ++index) {
      sums[index % outputs] += errors.weights[index] * std::pow(errors.residuals[index], 2);
      sums[outputs + index % outputs] += errors.weights[index];
    }
  }
  choice.result.samples.team().Sum(sums);
  for (size_t output = 0; output < outputs; ++output) {
    if (sums[outputs + output] > 0) sums[output] /= sums[outputs + output];
  }
  sums.resize(outputs);
  return sums;
}

}  // namespace

HarmonicFit FindWaves(const Choice& choice, const Samples& samples, int threads) {
  const std::vector<double> squares = HeldOutSquares(choice, threads);
  const int64_t worst = std::ranges::max_element(squares) - squares.begin();
  if (squares[worst] < kTooGoodForWaves) return {};

  const Samples some = Thinned(samples, kRowsForWaves, 0);
  const std::vector<double> storage = some.AllInputs();
  const Matrix x(storage.data(), some.size(), some.inputs());
  const std::vector<WaveAxis> axes = WaveAxes(x, NumberColumns(some), samples.team());
  if (axes.empty()) return {};

  const ScaledErrors errors = ErrorsOf(choice.result, some, threads);
  const auto of_worst = [&](const std::vector<double>& all) {
    std::vector<double> column(some.size());
    for (int64_t row = 0; row < some.size(); ++row) column[row] = all[row * some.outputs() + worst];
    return column;
  };
  Series series{x, of_worst(errors.targets), of_worst(errors.weights), {}};
  const Groups groups(some, 0);
  for (int64_t position = 0; position < some.size(); ++position) {
    series.parts.push_back(groups.PartOf(some.Row(position), kSeriesParts));
  }

  const auto explains_enough = [&](const HarmonicFit& fit) {
    return fit.before - fit.after > kLeastShareOfWaves * squares[worst];
  };
  HarmonicFit of_targets = FitHarmonics(series, axes, samples.team());
  if (explains_enough(of_targets) && of_targets.after < kRivalByWaves * squares[worst]) {
    return of_targets;
  }
  series.values = of_worst(errors.residuals);
  const HarmonicFit fit = FitHarmonics(series, axes, samples.team());
  return explains_enough(fit) ? fit : HarmonicFit();
}

bool RepeatsFewPhases(const Wave& wave, const Samples& samples) {
  constexpr int64_t kPhaseSectors = 256;
  constexpr int64_t kFewPhases = 32;
  const Samples some = Thinned(samples, kRowsForWaves, 0);
  const std::vector<double> storage = some.AllInputs();
  const Matrix x(storage.data(), some.size(), some.inputs());
  std::vector<double> counts(kPhaseSectors);
  for (int64_t row = 0; row < x.rows; ++row) {
    const double turns = Phase(wave.PhaseAt(x.Row(row)) / (2 * std::numbers::pi), 0, 1);
    ++counts[static_cast<int64_t>(turns * kPhaseSectors) % kPhaseSectors];
  }
  samples.team().Sum(counts);
  const int64_t phases = kPhaseSectors - std::ranges::count(counts, 0.0);
  return phases <= kFewPhases && 2 * phases <= some.total_rows();
}

WaveLayer::WaveLayer(std::span<const Wave> waves, const Samples& samples) {
  const Box box = Extent(samples, samples.observations().inputs);
  for (int64_t index = 0; index < samples.inputs(); ++index) {
    const int64_t column = samples.columns()[index];
    const Scaling::Column& scaling = samples.coordinates().inputs[column];
    const double largest = std::max({1.0, std::abs(scaling.Scaled(box.lower[column])),
                                     std::abs(scaling.Scaled(box.upper[column]))});
    const double frequency = kPassingAngle / largest;
    units_.push_back({{{{{index, 0, 0, 0}, frequency}}}, 0, 1 / frequency});
  }
  for (const Wave& wave : waves) {
    units_.push_back({wave, std::numbers::pi / 2, std::numbers::sqrt2});
    units_.push_back({wave, 0, std::numbers::sqrt2});
  }
}

void WaveLayer::Apply(std::span<const double> inputs, std::span<double> features) const {
  for (size_t index = 0; index < units_.size(); ++index) {
    const Unit& unit = units_[index];
    features[index] = unit.gain * std::sin(unit.wave.PhaseAt(inputs) + unit.bias);
  }
}

// Only the units that the trial reads are kept, and only the inputs that those read.
Trial WaveLayer::Before(const Trial& trial, const FitRows& original) const {
  const std::vector<int64_t>& kept = trial.samples.columns();
  std::set<int64_t> read;
  for (const int64_t unit : kept) {
    for (const Wave::Term& term : units_[unit].wave.terms) read.insert(term.axis.column);
  }
  std::vector<Layer> layers = trial.architecture.layers();
  layers.insert(layers.begin(), {std::ssize(read), std::ssize(kept), {Activation::kSin}});
  Stack stack{Architecture(std::move(layers)), {}};
  stack.parameters.resize(stack.architecture.offset(1));
  std::ranges::copy(trial.run.parameters, std::back_inserter(stack.parameters));

  double* parameters = stack.parameters.data();
  for (int64_t index = 0; index < std::ssize(kept); ++index) {
    const Unit& unit = units_[kept[index]];
    for (const Wave::Term& term : unit.wave.terms) {
      const int64_t input = std::distance(read.begin(), read.find(term.axis.column));
      stack.architecture.Weights(parameters, 0)[input][index] = term.frequency;
    }
    stack.architecture.Bias(parameters, 0)[index] = unit.bias;
    Multiply(stack.architecture.Weights(parameters, 1).Row(index), unit.gain);
  }
  std::vector<int64_t> columns;
  for (const int64_t index : read) columns.push_back(original.training.columns()[index]);
  return original.Adopt(trial, std::move(stack), columns);
}

}  // namespace uat
