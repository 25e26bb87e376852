#include "approximate/pieces/local_network.h"

#include <array>

namespace uat {

double LocalNetwork::SumOfSines(std::span<const double> x) const {
  std::array<double, kMaxPieceInputs> scaled;
  const int64_t count = std::ssize(x);
  for (int64_t input = 0; input < count; ++input) scaled[input] = inputs[input].Scaled(x[input]);
  const Matrix<const double> layer(basis->parameters.data(), count + 1,
                                   basis->architecture.outputs());
  double sum = weights.back();
  for (int64_t unit = 0; unit < layer.columns; ++unit) {
    double angle = layer[count][unit];
    for (int64_t input = 0; input < count; ++input) angle += layer[input][unit] * scaled[input];
    sum += weights[unit] * std::sin(angle);
  }
  return sum;
}

Model LocalNetwork::AsModel(const Scaling& outputs) const {
  Stack stack = WithLastLayer(*basis, weights);
  Network network(std::move(stack.architecture), std::move(stack.parameters), {.threads = 1});
  network.SetInputScaling(inputs);
  network.SetOutputScaling(outputs);
  return Model(std::move(network));
}

void ParameterTally::Change(const LocalNetwork& network, int64_t change) {
  const auto count = [&](const void* part, size_t parameters) {
    const int64_t before = uses_[part];
    const int64_t after = uses_[part] = before + change;
    if (before == 0 || after == 0) total_ += change * static_cast<int64_t>(parameters);
    if (after == 0) uses_.erase(part);
  };
  count(&network, network.weights.size());
  count(network.basis.get(), network.basis->parameters.size());
}

}  // namespace uat
