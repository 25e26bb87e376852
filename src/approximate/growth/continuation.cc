#include "approximate/growth/continuation.h"

#include <algorithm>

#include "approximate/growth/growth_rules.h"
#include "approximate/growth/network_attempt.h"
#include "approximate/logarithms/logarithms.h"
#include "base/vectors.h"
#include "network/shaped_layers.h"

namespace uat {
namespace {

// With more, a start of the wrong kind leaves too little for fresh networks.
constexpr double kShareOfStart = 0.4;
// The worst ratio that a widening can hope to bring to the goal. From further away, fresh networks
// get there with fewer parameters and no more work.
constexpr double kWithinWidening = 4;

bool LogarithmsExist(const Search& search, const Model& start) {
  for (int64_t input = 0; input < start.inputs(); ++input) {
    if (start.IsLogarithmicInput(input) && search.space.box().lower[input] <= 0) {
      return false;
    }
  }
  const Matrix<const double> y = search.samples.y();
  for (int64_t row = 0; row < y.rows; ++row) {
    for (int64_t output = 0; output < y.columns; ++output) {
      if (!std::isfinite(start.output_scaling()[output].Scaled(y[row][output]))) return false;
    }
  }
  return true;
}

// The `usual` columns where they have the same logarithms as the `others`, and else those.
Scaling UsualWhereAlike(const Scaling& usual, const Scaling& others) {
  std::vector<Scaling::Column> columns = others.columns();
  for (int64_t index = 0; index < std::ssize(columns); ++index) {
    if (usual[index].logarithmic == others[index].logarithmic) columns[index] = usual[index];
  }
  return Scaling(std::move(columns));
}

Coordinates CoordinatesLike(const Search& search, const Network& start) {
  const Space space(search.space.box(), InputLogarithms(*search.start()));
  const Coordinates usual = search.MakeCoordinates();
  const bool ends_linear = start.architecture().layers().back().activation == Activation{};
  return {UsualWhereAlike(usual.inputs, space.scaling()),
          ends_linear ? UsualWhereAlike(usual.outputs, start.output_scaling())
                      : start.output_scaling()};
}

// A value that `from` scales to u, `to` scales to factor·u + offset.
struct Rescaling {
  Rescaling(const Scaling::Column& from, const Scaling::Column& to)
      : factor(from.scale / to.scale), offset((from.shift - to.shift) / to.scale) {}
  double factor;
  double offset;
};

// Gives `to` the function of `start`. An input that it does not read is fixed, and so at 0.
void CopyRescaled(const Network& start, ScaledStack& to) {
  const Architecture& old = start.architecture();
  const Architecture& layers = to.stack.architecture;
  const double* from = start.parameters().data();
  double* parameters = to.stack.parameters.data();
  for (int64_t layer = 0; layer < layers.depth(); ++layer) {
    std::ranges::copy(old.Bias(from, layer), layers.Bias(parameters, layer).begin());
    if (layer == 0) continue;
    std::copy_n(from + old.offset(layer), old[layer].inputs * old[layer].outputs,
                parameters + layers.offset(layer));
  }
  for (int64_t input = 0; input < start.inputs(); ++input) {
    const Rescaling change(to.coordinates.inputs[input], start.input_scaling()[input]);
    const std::span<const double> weights = old.Weights(from, 0).Row(input);
    AddScaled(layers.Bias(parameters, 0), change.offset, weights);
    const int64_t row = std::ranges::find(to.inputs, input) - to.inputs.begin();
    if (row == std::ssize(to.inputs)) continue;
    AddScaled(layers.Weights(parameters, 0).Row(row), change.factor, weights);
  }
  const Matrix<double> weights = layers.Weights(parameters, layers.depth() - 1);
  const std::span<double> bias = layers.Bias(parameters, layers.depth() - 1);
  for (int64_t output = 0; output < start.outputs(); ++output) {
    const Rescaling change(start.output_scaling()[output], to.coordinates.outputs[output]);
    for (int64_t row = 0; row < weights.rows; ++row) weights[row][output] *= change.factor;
    bias[output] = change.factor * bias[output] + change.offset;
  }
}

// The function of search.start(), with its activations and logarithms, but scaled to the search's
// box and samples, and with a bias in every layer.
std::optional<ScaledStack> StartToContinue(const Search& search) {
  const Network& start = *search.start()->inner_network();
  if (start.architecture().depth() == 1 || start.outputs() != search.samples.outputs() ||
      !LogarithmsExist(search, *search.start())) {
    return std::nullopt;
  }
  std::vector<int64_t> inputs = search.features.ColumnsOf(search.NetworkInputs());
  std::vector<Layer> layers = start.architecture().layers();
  layers.front().inputs = std::ssize(inputs);
  for (Layer& layer : layers) layer.has_bias = true;
  const Architecture architecture(std::move(layers));
  ScaledStack network{.stack = {architecture, std::vector<double>(architecture.parameter_count())},
                      .inputs = std::move(inputs),
                      .coordinates = search.features.Scaled(CoordinatesLike(search, start)),
                      .combinations = std::nullopt};
  CopyRescaled(start, network);
  const std::vector<double>& parameters = network.stack.parameters;
  if (!AllFinite(parameters)) return std::nullopt;
  network.signs =
      SignsFor(architecture, search.ShapeOn(network.inputs), parameters, architecture.depth());
  // A start with a negative scale can have the shape although its layers do not.
  if (!HaveSigns(network.signs, parameters) || !ToModel(search, network).CanProve(search.shape())) {
    return std::nullopt;
  }
  return network;
}

int64_t HiddenWidth(const Architecture& architecture) {
  int64_t width = 0;
  for (int64_t layer = 1; layer < architecture.depth(); ++layer) {
    width = std::max(width, architecture[layer].inputs);
  }
  return width;
}

Resumable<std::optional<StopReason>> TrainAndWiden(Search& search, ScaledStack network,
                                                   WorkBudget& budget) {
  const Architecture first = network.stack.architecture;
  const auto allowed = [&](int64_t width) {
    return CapsAllow(search, WithHiddenWidth(first, width));
  };
  TrainingSet set;
  double least_before = std::numeric_limits<double>::infinity();
  for (int64_t width = HiddenWidth(first); allowed(width);) {
    co_await SampleFor(search, network.stack.architecture);
    const int64_t wider = NextWidth(width, allowed);
    NetworkAttempt attempt(search, network, set);
    const std::optional<StopReason> reason = co_await attempt.Train(budget, wider == width);
    if (reason) co_return reason;
    const double ratio = attempt.least_ratio();
    if (wider == width || !network.signs.empty() || ratio > kWithinWidening ||
        ratio >= least_before)
      break;
    least_before = ratio;
    width = wider;
    set = attempt.set();
    network.stack = Embedded(attempt.network().stack,
                             RandomStack(WithHiddenWidth(first, width), search.random));
  }
  co_return std::nullopt;
}

}  // namespace

Resumable<std::optional<StopReason>> ContinueFromStart(Search& search, WorkBudget& budget) {
  if (!search.start() || search.start()->pieces() != nullptr) co_return std::nullopt;
  const Features chosen = std::exchange(search.features, Features(*search.start()));
  std::optional<StopReason> reason;
  if (const std::optional<ScaledStack> network = StartToContinue(search)) {
    const double kept = (1 - kShareOfStart) * budget.left();
    budget.Spend(kept);
    reason = co_await TrainAndWiden(search, *network, budget);
    budget.Spend(-kept);
  }
  search.features = chosen;
  co_return reason == StopReason::kEffortSpent ? std::nullopt : reason;
}

Architecture WithHiddenWidth(const Architecture& architecture, int64_t width) {
  std::vector<Layer> layers = architecture.layers();
  for (size_t layer = 1; layer < layers.size(); ++layer) {
    layers[layer].inputs = CeilDivide(layers[layer].inputs * width, HiddenWidth(architecture));
    layers[layer - 1].outputs = layers[layer].inputs;
  }
  return Architecture(std::move(layers));
}

Stack Embedded(const Stack& stack, Stack wider) {
  for (int64_t layer = 0; layer < stack.architecture.depth(); ++layer) {
    const Matrix<const double> from = stack.architecture.Weights(stack.parameters.data(), layer);
    const Matrix<double> to = wider.architecture.Weights(wider.parameters.data(), layer);
    for (int64_t row = 0; row < to.rows; ++row) std::fill_n(to[row], from.columns, 0);
    for (int64_t row = 0; row < from.rows; ++row) std::ranges::copy(from.Row(row), to[row]);
    std::ranges::copy(stack.architecture.Bias(stack.parameters.data(), layer),
                      wider.architecture.Bias(wider.parameters.data(), layer).begin());
  }
  return wider;
}

}  // namespace uat
