#include "fit/shape/shaped_trial.h"

#include "fit/training/budget.h"
#include "network/shaped_layers.h"

namespace uat {
namespace {

// Monotone units cannot take the difference of two shaped inputs, so a corner between them, as in
// min(a, b), takes a further layer. That lowers the error there by up to a third.
bool NeedsDepth(const ShapeRule& rule) {
  return rule.increasing.size() + rule.decreasing.size() > 1;
}

}  // namespace

// The shape says nothing of the flag of a gap.
Shape ShapeOf(const Observations& data) {
  if (!data.shape) return {};
  std::vector<int64_t> sources;
  for (int64_t column = 0; column < data.inputs.columns(); ++column) {
    sources.push_back(data.IsSmooth(column) ? data.Source(column) : -1);
  }
  return data.shape->OnInputs(sources);
}

Shape ShapeOf(const Samples& samples) {
  return ShapeOf(samples.observations()).OnInputs(samples.columns());
}

// Blocks share no units. The width grows only with the root of their number, as the weights between
// them are zeros that still take room.
Family WithRoomForShape(Family family, const Samples& samples) {
  const Shape shape = ShapeOf(samples);
  if (shape.empty()) return family;
  const bool deep_tanh =
      family.activation == kDeepTanh.activation && family.hidden_layers == kDeepTanh.hidden_layers;
  if (deep_tanh && std::ranges::any_of(shape.rules(), NeedsDepth)) ++family.hidden_layers;
  if (!Suits({family.activation}, shape)) family.activation = Activation::kSoftplus;
  const int64_t blocks = BlockCount(shape, samples.outputs());
  family.width = RoundUp(Scaled(family.width, std::sqrt(blocks)), blocks);
  return family;
}

void ImposeShape(Trial& trial, Random& random) {
  const Shape shape = ShapeOf(trial.samples);
  const Architecture& layers = trial.architecture;
  const std::span<double> parameters = trial.run.parameters;
  if (shape.empty()) {
    trial.signs.clear();
  } else if (trial.fresh) {
    const int64_t fixed = trial.step_layer ? 1 : 0;
    trial.signs = SignsFor(layers, shape, parameters, fixed);
    AdaptStart(layers, trial.signs, random, parameters, fixed);
  } else if (trial.signs.size() != parameters.size() || !HaveSigns(trial.signs, parameters)) {
    trial.signs = SignsFor(layers, shape, parameters, layers.depth());
  }
}

}  // namespace uat
