#include "network/row_form.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace uat {
namespace {

// A larger network is not worth a copy, as its scalings take little of its time.
constexpr int64_t kMostFoldedParameters = int64_t{1} << 17;
// With parameters, scales and their inverses up to this, and shifts up to its square, no folded
// parameter overflows in float.
constexpr double kLargestFolded = 0x1p40;
// Up to this many inputs, looking at each is quicker than a call that takes vectors.
constexpr int64_t kMostInputsOneByOne = 24;

bool IsFoldable(const Scaling& scaling) {
  return std::ranges::all_of(scaling.columns(), [](const Scaling::Column& column) {
    const double scale = std::abs(column.scale);
    return !column.logarithmic && scale <= kLargestFolded && scale >= 1 / kLargestFolded &&
           std::abs(column.shift) <= kLargestFolded * kLargestFolded;
  });
}

bool IsFoldable(std::span<const double> parameters) {
  return std::ssize(parameters) <= kMostFoldedParameters &&
         std::ranges::all_of(parameters,
                             [](double value) { return std::abs(value) <= kLargestFolded; });
}

// The same layers, each with a bias.
struct BiasedLayers {
  Architecture architecture;
  std::vector<double> parameters;
};

BiasedLayers WithEveryBias(const Architecture& architecture, std::span<const double> parameters) {
  std::vector<Layer> layers = architecture.layers();
  for (Layer& layer : layers) layer.has_bias = true;
  BiasedLayers biased{Architecture(std::move(layers)), {}};
  biased.parameters.resize(biased.architecture.parameter_count());
  for (int64_t layer = 0; layer < architecture.depth(); ++layer) {
    std::copy(parameters.begin() + architecture.offset(layer),
              parameters.begin() + architecture.offset(layer + 1),
              biased.parameters.begin() + biased.architecture.offset(layer));
  }
  return biased;
}

// Gives the shifts, rounded to T. The bias makes up for that rounding.
template <class T>
std::vector<T> FoldInputScales(const Scaling& scaling, BiasedLayers& layers) {
  const Matrix<double> weights = layers.architecture.Weights(layers.parameters.data(), 0);
  const std::span<double> bias = layers.architecture.Bias(layers.parameters.data(), 0);
  std::vector<T> shifts(weights.rows);
  for (int64_t input = 0; input < weights.rows; ++input) {
    shifts[input] = static_cast<T>(scaling[input].shift);
    for (int64_t unit = 0; unit < weights.columns; ++unit) {
      weights[input][unit] /= scaling[input].scale;
      bias[unit] += (shifts[input] - scaling[input].shift) * weights[input][unit];
    }
  }
  return shifts;
}

void FoldOutputScaling(const Scaling& scaling, BiasedLayers& layers) {
  const int64_t last = layers.architecture.depth() - 1;
  const Matrix<double> weights = layers.architecture.Weights(layers.parameters.data(), last);
  const std::span<double> bias = layers.architecture.Bias(layers.parameters.data(), last);
  for (int64_t output = 0; output < weights.columns; ++output) {
    for (int64_t unit = 0; unit < weights.rows; ++unit)
      weights[unit][output] *= scaling[output].scale;
    bias[output] = scaling[output].Unscaled(bias[output]);
  }
}

// One that is zero in float does no harm.
bool HasTinyParameter(std::span<const double> parameters) {
  const double least_ordinary = std::ldexp(1.0, kTinyExponent);
  return std::ranges::any_of(parameters, [&](double value) {
    return std::abs(value) < least_ordinary &&
           std::abs(value) >= std::numeric_limits<float>::denorm_min();
  });
}

}  // namespace

template <class T>
RowForm<T>::RowForm(const Packed<T>& packed, const Architecture& architecture,
                    std::span<const double> parameters, const Scaling& inputs,
                    const Scaling& outputs)
    : leaves_inputs_(!inputs.identity()), leaves_outputs_(!outputs.identity()) {
  const bool linear = architecture.layers().back().activation.kind == Activation::kIdentity;
  const bool folds_inputs = leaves_inputs_ && IsFoldable(inputs);
  const bool folds_outputs = leaves_outputs_ && linear && IsFoldable(outputs);
  std::optional<BiasedLayers> layers;
  if ((folds_inputs || folds_outputs) && IsFoldable(parameters)) {
    layers = WithEveryBias(architecture, parameters);
    if (folds_inputs) shifts_ = FoldInputScales<T>(inputs, *layers);
    if (folds_outputs) FoldOutputScaling(outputs, *layers);
    leaves_inputs_ &= !folds_inputs;
    leaves_outputs_ &= !folds_outputs;
    parameters = layers->parameters;
    folded_.emplace(layers->architecture, parameters);
  }
  plan_ = PlanRow((folded_ ? *folded_ : packed).layers());
  if (std::ranges::any_of(shifts_, [](T shift) { return shift != 0; }))
    plan_.shifts = shifts_.data();
  bool may_suffice = !leaves_inputs_ && !leaves_outputs_;
  if constexpr (std::is_same_v<T, float>) {
    has_tiny_parameter_ = HasTinyParameter(parameters);
    may_suffice &= !has_tiny_parameter_ && architecture.inputs() <= kMostInputsOneByOne;
  }
  if (may_suffice) last_input_ = architecture.inputs() - 1;
}

template class RowForm<float>;
template class RowForm<double>;

}  // namespace uat
