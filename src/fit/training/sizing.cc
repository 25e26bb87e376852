#include "fit/training/sizing.h"

#include "base/limits.h"
#include "fit/shape/shaped_trial.h"
#include "fit/training/budget.h"

namespace uat {
namespace {

// The width of the layers after the steps, at the usual size. Wider ones leave room for fewer
// steps, which costs more than they gain (power_plant). An input has at most
// kStepsOverRootOfRows·√rows steps, as finer ones leave too few rows in a bin (concrete).
constexpr int64_t kWidthAfterSteps = 32;
constexpr double kStepsOverRootOfRows = 0.6;
constexpr int64_t kFewestStepsOfInput = 3;

}  // namespace

Architecture LayersOf(Family family, const Samples& samples, const FitSettings& settings) {
  family = WithRoomForShape(family, samples);
  std::vector<int64_t> widths =
      settings.hidden.value_or(std::vector<int64_t>(family.hidden_layers, family.width));
  widths.insert(widths.begin(), samples.inputs());
  widths.push_back(samples.outputs());
  return settings.layers.Layers(widths, {family.activation}, true);
}

// A step's work goes with the fourth power of a deep network's width.
int64_t WidthAtEffort(Family family, const FitSettings& settings) {
  return Scaled(family.width, std::pow(settings.effort, 0.25));
}

Architecture SecondOrderLayers(Family family, const Samples& samples, const FitSettings& settings) {
  const double most_parameters =
      family.most_parameters_for_residual * static_cast<double>(samples.total_residuals());
  for (family.width = WidthAtEffort(family, settings);; --family.width) {
    Architecture layers = LayersOf(family, samples, settings);
    const bool suits =
        AffordsSecondOrder(samples, layers, kCandidateSteps, kCandidateWork * settings.effort) &&
        static_cast<double>(layers.parameter_count()) <= most_parameters;
    const bool narrow_enough = suits || family.width <= kTinyTanh.width;
    if (family.width == 1 || (narrow_enough && IsSmallEnough(layers, samples, settings))) {
      return layers;
    }
  }
}

int64_t SizeAllowance(const FitSettings& settings) {
  return settings.max_parameters.value_or(Scaled(kUsualSize, std::max(1.0, settings.effort)));
}

Architecture MiniBatchLayers(Family family, const Samples& samples, const FitSettings& settings) {
  for (;; --family.width) {
    Architecture layers = LayersOf(family, samples, settings);
    if (family.width == 1 || IsSmallEnough(layers, samples, settings)) return layers;
  }
}

std::optional<Architecture> SteppedLayers(const QuantileSteps& steps, const Samples& samples,
                                          const FitSettings& settings, int64_t size) {
  const double scale = std::sqrt(static_cast<double>(size) / kUsualSize);
  const int64_t width = RoundUp(Scaled(kWidthAfterSteps, scale), kWidthAfterSteps / 4);
  const double finest =
      kStepsOverRootOfRows * std::max(1.0, scale) * std::sqrt(samples.total_rows());
  for (int64_t most = std::llround(finest); most >= kFewestStepsOfInput; --most) {
    const int64_t units = steps.Units(most);
    if (units > kMaxWidth) continue;
    const Architecture layers({{samples.inputs(), units, {Activation::kTanh}},
                               {units, width, {Activation::kRelu}},
                               {width, width, {Activation::kRelu}},
                               {width, samples.outputs(), settings.OutputActivation()}});
    if (ParameterCount(layers, samples) <= size && IsSmallEnough(layers, samples, settings)) {
      return layers;
    }
  }
  return std::nullopt;
}

int64_t ParameterCount(const Architecture& architecture, const Samples& samples, int64_t members) {
  std::vector<int64_t> widths = architecture.Widths();
  widths.front() = samples.observations().inputs.columns();
  int64_t count = 0;
  for (size_t layer = 1; layer < widths.size(); ++layer) {
    if (layer + 1 < widths.size()) widths[layer] *= members;
    if (widths[layer] > kMaxWidth) {
      Fail(Fault::kLimitExceeded, "the mean of the members would have a layer of ", widths[layer],
           " units; the limit is ", kMaxWidth);
    }
    count += (widths[layer - 1] + 1) * widths[layer];
  }
  return count;
}

bool IsSmallEnough(const Architecture& architecture, const Samples& samples,
                   const FitSettings& settings) {
  return ParameterCount(architecture, samples, settings.members.value_or(1)) <=
         settings.max_parameters.value_or(kMaxParameters);
}

void FailTooLarge(const FitSettings& settings) {
  if (!settings.max_parameters) {
    Fail(Fault::kLimitExceeded, "the mean of the members would pass the limit of ", kMaxParameters,
         " parameters");
  }
  Fail(Fault::kInvalidArgument, "option \"max_parameters\" is ", *settings.max_parameters,
       "; the network that the data and the other options call for has more");
}

}  // namespace uat
