#include "fit/shape/shaped_trial.h"

#include "network/shaped_layers.h"

namespace uat {

// The flag of a gap is free.
Shape ShapeOf(const Samples& samples) {
  const Observations& data = samples.observations();
  if (!data.shape) return {};
  std::vector<int64_t> sources;
  for (const int64_t column : samples.columns()) {
    const bool is_value = data.encoding == nullptr || data.encoding->IsSmooth(column);
    sources.push_back(is_value ? data.Source(column) : -1);
  }
  return data.shape->OnInputs(sources);
}

void ImposeShape(Trial& trial, Random& random) {
  const Shape shape = ShapeOf(trial.samples);
  const Architecture& layers = trial.architecture;
  const std::span<double> parameters = trial.run.parameters;
  if (shape.empty()) {
    trial.signs.clear();
  } else if (trial.fresh) {
    const int64_t fixed = trial.steps ? 1 : 0;
    trial.signs = SignsFor(layers, shape, parameters, fixed);
    AdaptStart(layers, trial.signs, random, parameters, fixed);
  } else if (trial.signs.size() != parameters.size() || !HaveSigns(trial.signs, parameters)) {
    trial.signs = SignsFor(layers, shape, parameters, layers.depth());
  }
}

}  // namespace uat
