// How large a fit's networks are.
#pragma once

#include <optional>

#include "base/activation.h"
#include "fit/settings.h"
#include "fit/training/quantile_steps.h"
#include "network/architecture.h"

namespace uat {

// A second-order candidate is sized so that kCandidateSteps steps take kCandidateWork
// multiply-adds: under a second on one core. More work gives wider networks, and digits on
// noise-free tables, for time on every table.
constexpr double kCandidateWork = 3e10;
constexpr int64_t kCandidateSteps = 48;
// A caller's own layers, or a linear model, may take this many times as much before the fit gives
// up on Levenberg-Marquardt, which on smooth data is worth several digits.
constexpr double kMostOverBudget = 30;

// A family of networks, all of whose hidden layers have one width.
struct Family {
  int64_t hidden_layers;
  int64_t width;  // the most, at an effort of 1
  Activation::Kind activation;
  double most_parameters_for_residual = 0;
};

// For Levenberg-Marquardt. With its penalty a network can have more parameters than there are data.
// Softplus bends gently, which suits smooth laws that few rows must pin down.
constexpr Family kTinyTanh{1, 4, Activation::kTanh, 2};
constexpr Family kDeepSoftplus{2, 10, Activation::kSoftplus, 0.7};
constexpr Family kShallowTanh{1, 40, Activation::kTanh, 2};
constexpr Family kDeepTanh{FitSettings::kUsualHiddenLayers, 20, Activation::kTanh, 0.7};
// For mini-batches. 48 units are whole vectors on every target.
constexpr Family kWideSilu{FitSettings::kUsualHiddenLayers, 48, Activation::kSilu};
constexpr Family kWideRelu{3, 48, Activation::kRelu};
// For copying a mean of networks. The first has under 300 parameters with up to nine inputs.
constexpr Family kTinyStudent{FitSettings::kUsualHiddenLayers, 12, Activation::kSilu};
constexpr Family kSmallStudent{FitSettings::kUsualHiddenLayers, 32, Activation::kSilu};

// A network of this many parameters fills the first-level cache in float, and takes under a
// microsecond a row. Students gain little past the second size.
constexpr int64_t kUsualSize = 8000;
constexpr int64_t kLargestStudent = 8 * kUsualSize;

// The parameters that a default fit may spend on steps, a mean or a student: max_parameters, or
// else the usual size times any effort above 1.
int64_t SizeAllowance(const FitSettings& settings);

// The family's network at its width, with whatever the caller has set in place of that.
Architecture LayersOf(Family family, const Samples& samples, const FitSettings& settings);

// The most units that a layer of the family has for Levenberg-Marquardt, at the caller's effort.
int64_t WidthAtEffort(Family family, const FitSettings& settings);

// As LayersOf, but only as wide as the data, the work of a candidate and max_parameters allow.
Architecture SecondOrderLayers(Family family, const Samples& samples, const FitSettings& settings);

// As LayersOf, but only as wide as max_parameters allows.
Architecture MiniBatchLayers(Family family, const Samples& samples, const FitSettings& settings);

// A layer of steps and two of ReLU units, within `size` parameters. There is none if that leaves
// too few steps for each input.
std::optional<Architecture> SteppedLayers(const QuantileSteps& steps, const Samples& samples,
                                          const FitSettings& settings, int64_t size);

// The parameters of the mean of this many such networks, if it reads all the inputs.
int64_t ParameterCount(const Architecture& architecture, const Samples& samples,
                       int64_t members = 1);

// Whether this network, or the mean of the caller's number of them, keeps to max_parameters.
bool IsSmallEnough(const Architecture& architecture, const Samples& samples,
                   const FitSettings& settings);
[[noreturn]] void FailTooLarge(const FitSettings& settings);

}  // namespace uat
