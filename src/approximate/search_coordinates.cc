// The part of search.h that chooses the coordinates and the weights of a fit.
#include <numeric>

#include "approximate/search.h"
#include "base/vectors.h"
#include "fit/standardize.h"

namespace uat {
namespace {

// A purely relative goal on a positive output is an absolute goal on its logarithm. Over less than
// this factor the two are much the same, and the exponential would only slow each call.
constexpr double kLeastFactorForLogarithm = 4;

// Where a relative goal meets a zero of the function, weights stop at this factor above the typical
// one.
constexpr double kMostEmphasis = 1e12;

// No goal on the slopes asks for values that are closer than this to their own noise.
constexpr double kLeastAllowedOverNoise = 30;

}  // namespace

std::vector<int64_t> Search::NetworkInputs() const {
  if (!samples.has_jacobians() || space.dimensions() == space.inputs()) return space.free();
  const Observations table = samples.AsTable();
  const Coordinates raw{Scaling(space.inputs()), Scaling(samples.outputs())};
  const SlopeSizes slopes = LargestSlopes(Samples(table, raw, monitor.team()));
  std::vector<int64_t> inputs;
  for (int64_t input = 0; input < space.inputs(); ++input) {
    const bool free = std::ranges::binary_search(space.free(), input);
    if (free || slopes.along_input[input] > 0) inputs.push_back(input);
  }
  return inputs;
}

Coordinates Search::MakeCoordinates() const {
  const Observations table = samples.AsTable();
  Coordinates coordinates{space.scaling(), Scaling(samples.outputs())};
  const Samples all(table, coordinates, monitor.team());
  const Box values = Extent(all, table.targets);
  const Shape wanted = shape();
  std::vector<Scaling::Column> columns(samples.outputs());
  for (int64_t output = 0; output < samples.outputs(); ++output) {
    const double least = values.lower[output];
    const bool chosen = !log_outputs.empty() && log_outputs[output];
    const bool suits_goal = values.upper[output] > kLeastFactorForLogarithm * least &&
                            goal.tolerance(output) < goal.relative(output) * least;
    columns[output].logarithmic = least > 0 && !IsConvexOutput(wanted, output) &&
                                  (chosen || (suits_goal && !has_final_logarithms));
  }
  coordinates.outputs = Standardized(Scaling(std::move(columns)), all, table.targets);
  coordinates.outputs = OutputsScaledBySlopes(all);
  coordinates.inputs = InputsScaledBySlopes(all);
  return coordinates;
}

double Search::Allowed(int64_t sample, int64_t output, const Space& part, double reach) const {
  const double value = samples.y()[sample][output];
  const double allowed = goal.Allowed(output, value);
  if (!slope_goal.any()) return allowed;
  return std::min(allowed, std::max(slope_goal.ErrorOver(reach, part, samples.x().Row(sample)),
                                    kLeastAllowedOverNoise * slope_goal.Noise(output, value)));
}

double Search::Resolution(const Coordinates& coordinates) const {
  const Matrix<const double> y = samples.y();
  double least = 1;
  for (int64_t row = 0; row < y.rows; ++row) {
    for (int64_t output = 0; output < y.columns; ++output) {
      const double slope = coordinates.outputs[output].UnscaledSlope(y[row][output]);
      least = std::min(least, Allowed(row, output) / std::abs(slope));
    }
  }
  return std::max(least, std::numeric_limits<double>::min());
}

std::vector<double> Search::Emphasis(const Coordinates& coordinates) const {
  std::vector<double> weights;
  for (int64_t row = 0; row < samples.size(); ++row) {
    for (int64_t output = 0; output < samples.outputs(); ++output) {
      const double value = samples.y()[row][output];
      weights.push_back(std::abs(coordinates.outputs[output].UnscaledSlope(value)) /
                        Allowed(row, output));
    }
  }
  const double typical = Quantile(weights, 0.5);
  for (double& weight : weights) {
    const double square = std::pow(weight / typical, 2);
    weight = std::isnan(square) ? 1 : std::min(square, kMostEmphasis);
  }
  Multiply(weights,
           static_cast<double>(weights.size()) / std::reduce(weights.begin(), weights.end()));
  return weights;
}

Model Search::Assemble(const Stack& stack, std::span<const int64_t> columns,
                       const Coordinates& coordinates) const {
  Stack whole = WithUnusedInputs(stack, columns, space.inputs() + features.extra());
  Network network(std::move(whole.architecture), std::move(whole.parameters),
                  {.threads = monitor.threads()});
  network.SetInputScaling(coordinates.inputs);
  network.SetOutputScaling(coordinates.outputs);
  return features.Attach(std::move(network));
}

}  // namespace uat
