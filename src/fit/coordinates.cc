#include "fit/coordinates.h"

#include "fit/folds.h"
#include "fit/standardize.h"

namespace uat {
namespace {

// Wild values are looked for in about kRowsForWildness rows. A column has them if pulling in its
// extreme values shrinks its deviation by the factor below. Skewed inputs are common and harmless,
// so their factor is large (airfoil). That for targets is small, since a robust loss needs the
// scale of their bulk (outliers).
constexpr int64_t kRowsForWildness = 100'000;
constexpr double kWildInputs = 10;
constexpr double kWildTargets = 1.5;

// The Huber loss turns linear at this part of the targets' spread: about the error of a good fit.
constexpr double kHuberDelta = 0.1;
// A robust candidate is judged by its squared error, so it resists only larger errors
// (power_plant).
constexpr double kRobustDelta = 0.4;

// Random starts and penalties suit targets of about these sizes. The default fit does well with raw
// targets between them, and falls back to a linear model a hundred times beyond.
constexpr double kLeastRawTarget = 0.2;
constexpr double kMostRawTarget = 10;

// A wild input must not squeeze the others together.
Scaling StandardInputs(const Samples& samples, const Samples& some, const FitSettings& settings) {
  const Table& inputs = samples.observations().inputs;
  Coordinates standard = samples.coordinates();
  standard.inputs =
      Winsorized(Standardized(standard.inputs, samples, inputs), some, inputs, kWildInputs);
  const Scaling scaling = WithFeatureScales(samples.In(standard));
  const std::vector<int64_t>& biases = settings.layers.hidden_biases;
  if (settings.standardize || biases.empty() || biases.front() != 0) return scaling;
  // The shifts would have to be folded into a bias that the caller does not want.
  std::vector<Scaling::Column> columns = scaling.columns();
  for (Scaling::Column& column : columns) {
    column = {0, std::hypot(column.shift, column.scale), column.logarithmic};
  }
  return Scaling(std::move(columns));
}

// Wild targets must not inflate the scale, and with it the threshold, of a loss that is meant to
// resist them. Counts are divided by their mean.
Scaling StandardOutputs(const Samples& samples, const Samples& some, Loss::Kind loss) {
  const Table& targets = samples.observations().targets;
  if (loss != Loss::kPoisson) {
    const Scaling scaling = Standardized(samples.coordinates().outputs, samples, targets);
    return loss == Loss::kSquared ? scaling : Winsorized(scaling, some, targets, kWildTargets);
  }
  std::vector<Scaling::Column> columns =
      Standardized(Scaling(samples.outputs()), samples, targets).columns();
  for (Scaling::Column& column : columns) {
    column = {column.shift > 0 ? std::log(column.shift) : 0, 1, true};
  }
  return Scaling(std::move(columns));
}

// Whether the fit's own rates and penalties apply, and not the caller's.
bool UsesOwnConstants(const FitSettings& settings) {
  return !settings.optimizer.named && !settings.optimizer.fix_regularization();
}

// An output activation has a range of its own, which a shift would move. But scaling leaves a range
// from 0 to infinity as it is, so the default fit scales such outputs if the targets are far from 1
// in size.
Scaling OutputsOfActivation(const Samples& samples, const FitSettings& settings) {
  const Scaling& raw = samples.coordinates().outputs;
  const Activation last = settings.OutputActivation();
  const bool takes_scale =
      last.IsPiecewiseLinear() || (last.kind == Activation::kSoftplus && settings.standardize);
  if (!takes_scale || samples.coordinates().counts || !UsesOwnConstants(settings)) return raw;
  std::vector<Scaling::Column> columns =
      Standardized(raw, samples, samples.observations().targets).columns();
  const std::vector<double> spreads = TargetSpreads(samples);
  for (size_t output = 0; output < columns.size(); ++output) {
    Scaling::Column& column = columns[output];
    const double size = std::hypot(column.shift, spreads[output]);
    const bool rescales = std::isnormal(size) && (size < kLeastRawTarget || size > kMostRawTarget);
    column = {0, rescales ? size : 1, column.logarithmic};
  }
  return Scaling(std::move(columns));
}

}  // namespace

void RequireContinuable(int64_t inputs, int64_t outputs, const Data& data,
                        const FitSettings& settings) {
  if (!settings.new_model_option.empty()) {
    Fail(Fault::kInvalidArgument, "option ", Quoted(settings.new_model_option),
         " does not apply to a model that is continued");
  }
  const Observations& training = data.training;
  if (inputs != training.inputs.columns() || outputs != training.targets.columns()) {
    Fail(Fault::kInvalidArgument, "the model has ", inputs, " inputs and ", outputs,
         " outputs, but the data have ", training.inputs.columns(), " and ",
         training.targets.columns());
  }
}

Coordinates CoordinatesOf(const Network& network, const Data& data, const FitSettings& settings) {
  RequireContinuable(network.inputs(), network.outputs(), data, settings);
  const bool counts = settings.loss.kind == Loss::kPoisson;
  for (const Scaling::Column& column : network.output_scaling().columns()) {
    if (column.scale == 0) {
      Fail(Fault::kInvalidArgument, "a model with an output scale of 0 cannot be trained");
    }
    if (counts && (!column.logarithmic || column.scale != 1)) {
      Fail(Fault::kInvalidArgument, "the loss poisson needs logarithmic outputs with a scale of 1");
    }
  }
  return {network.input_scaling(), network.output_scaling(), counts};
}

Coordinates RawCoordinates(const Data& data, const FitSettings& settings) {
  const bool counts = settings.loss.kind == Loss::kPoisson;
  return {Logarithms(settings.log_inputs, "log_inputs", data.training.inputs.columns()),
          Logarithms(counts ? std::vector<int64_t>{1} : settings.log_outputs, "log_outputs",
                     data.training.targets.columns()),
          counts};
}

bool TrainsStandardized(const FitSettings& settings) {
  return settings.standardize || UsesOwnConstants(settings);
}

Coordinates StandardCoordinates(const Samples& samples, const FitSettings& settings) {
  const Samples some = Thinned(samples, kRowsForWildness, 0);
  Coordinates standard = samples.coordinates();
  standard.inputs = StandardInputs(samples, some, settings);
  if (settings.OutputActivation() != Activation{}) {
    standard.outputs = OutputsOfActivation(samples, settings);
  } else {
    standard.outputs = StandardOutputs(samples, some, settings.loss.kind);
    standard.outputs = OutputsScaledBySlopes(samples.In(standard));
  }
  standard.inputs = InputsScaledBySlopes(samples.In(standard));
  return standard;
}

Samples CheckedSamples(std::string_view prefix, const Observations& observations,
                       const Coordinates& coordinates, const Team& team) {
  const Samples samples(observations, coordinates, team);
  if (samples.total_rows() == 0 && observations.has_gaps && observations.inputs.rows() > 0) {
    Fail(Fault::kInvalidData, prefix, "targets has no known value in a row of positive weight");
  }
  if (samples.total_rows() == 0 || !std::isfinite(samples.total_weight())) {
    Fail(Fault::kInvalidData, prefix, "inputs has no rows",
         observations.inputs.rows() == 0
             ? ""
             : " of positive weight, or the weights overflow; they must not all be zero");
  }
  RequireScalable(prefix, samples);
  return samples;
}

void RequireSomeKnown(std::string_view name, const Samples& samples, const Table& table) {
  if (!samples.observations().has_gaps) return;
  const Box box = Extent(samples, table);
  for (int64_t column = 0; column < table.columns(); ++column) {
    if (box.lower[column] <= box.upper[column]) continue;
    Fail(Fault::kInvalidData, "column ", column, " of ", name,
         " (counting from 0) has no known value in the rows that are fitted");
  }
}

Losses MakeLosses(const Coordinates& coordinates, const LossSettings& settings, double variance) {
  const double spread = std::sqrt(variance);
  Losses losses{{}, {}, settings.kind == Loss::kAbsolute ? spread : variance};
  for (const Scaling::Column& column : coordinates.outputs.columns()) {
    const double delta = settings.huber_delta ? *settings.huber_delta / std::abs(column.scale)
                                              : kHuberDelta * spread;
    losses.chosen.push_back({settings.kind, delta});
    losses.robust.push_back({Loss::kHuber, kRobustDelta * spread});
  }
  return losses;
}

double TargetVariance(const Samples& samples) {
  double sum = 0;
  for (const double spread : TargetSpreads(samples)) sum += spread * spread;
  return std::isnormal(sum) ? sum / static_cast<double>(samples.outputs()) : 1;
}

}  // namespace uat
