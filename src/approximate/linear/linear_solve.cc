#include "approximate/linear/linear_solve.h"

#include "approximate/linear/signed_least_squares.h"
#include "base/indices.h"
#include "kernels/lapack.h"
#include "network/shaped_layers.h"

namespace uat {
namespace {

// With zeros for the last layer. `free` is the place of the free input among the `inputs`.
Stack LayersFor(std::span<const Unit> units, int64_t inputs, int64_t free, int64_t outputs,
                Activation activation) {
  const std::vector<int64_t> hidden(units.empty() ? 0 : 1, inputs * std::ssize(units));
  Stack stack{Architecture::Uniform(inputs, hidden, outputs, activation), {}};
  stack.parameters.resize(stack.architecture.parameter_count());
  const Matrix<double> weights = stack.architecture.Weights(stack.parameters.data(), 0);
  const std::span<double> bias = stack.architecture.Bias(stack.parameters.data(), 0);
  int64_t column = 0;
  for (int64_t input = 0; input < inputs; ++input) {
    for (const Unit& unit : units) {
      weights[input][column] = weights[free][column] = unit.slope;
      bias[column++] = -unit.slope * unit.centre;
    }
  }
  return stack;
}

// Of softplus or tanh.
std::pair<double, double> ValueAndSlope(Activation activation, double sum) {
  if (activation.kind == Activation::kSoftplus) {
    return {std::max(sum, 0.0) + std::log1p(std::exp(-std::abs(sum))), 1 / (1 + std::exp(-sum))};
  }
  const double value = std::tanh(sum);
  return {value, 1 - value * value};
}

// What the last layer reads at each point, then a constant, in the first columns of `basis`. Their
// slopes along each of these inputs follow.
void FillBasis(const Stack& stack, Matrix<const double> points, std::span<const int64_t> slopes,
               Matrix<double> basis) {
  const bool affine = stack.architecture.depth() == 1;
  const Matrix<const double> weights = stack.architecture.Weights(stack.parameters.data(), 0);
  const std::span<const double> bias = stack.architecture.Bias(stack.parameters.data(), 0);
  for (int64_t function = 0; function < basis.rows - 1; ++function) {
    for (int64_t point = 0; point < points.rows; ++point) {
      double sum = 0;
      for (int64_t input = 0; !affine && input < points.columns; ++input) {
        sum += weights[input][function] * points[point][input];
      }
      const auto [value, slope] =
          affine ? std::pair(points[point][function], 1.0)
                 : ValueAndSlope(stack.architecture[0].activation, sum + bias[function]);
      basis[function][point] = value;
      for (int64_t block = 0; block < std::ssize(slopes); ++block) {
        const int64_t input = slopes[block];
        basis[function][(1 + block) * points.rows + point] =
            affine ? (input == function ? 1 : 0) : weights[input][function] * slope;
      }
    }
  }
  const std::span<double> constant = basis.Row(basis.rows - 1);
  std::ranges::fill(constant, 0);
  std::ranges::fill(constant.first(points.rows), 1);
}

// Along an angle all its harmonics move, and not only the feature that stands for it.
void FillHarmonicSlopes(const Samples& samples, std::span<const int64_t> rows, int64_t channel,
                        Matrix<double> slopes) {
  std::vector<double> room;
  const Matrix<const double> directions = samples.Directions(rows, channel, room);
  for (int64_t point = 0; point < directions.rows; ++point) {
    for (int64_t feature = 0; feature < directions.columns; ++feature) {
      slopes[feature][point] = directions[point][feature];
    }
  }
}

// Of the weights and the bias of one output, given those of all the parameters.
Signs SignsOfOutput(const Architecture& layers, const Signs& signs, int64_t output) {
  Signs own;
  for (int64_t index = layers.offset(layers.depth() - 1) + output; index < std::ssize(signs);
       index += layers.outputs()) {
    own.push_back(signs[index]);
  }
  return own;
}

// The equations for the values come first, and then those for the slopes.
struct LastLayerSystem {
  Matrix<const double> basis;    // [functions, equations]
  Matrix<const double> targets;  // [equations, outputs]
  Matrix<const double> weights;  // likewise
  int64_t values;
  double spacing;  // a slope counts for what it does over this distance between samples
};

// Under an absolute goal all outputs have the same weights but for a factor, and share one
// factorisation.
void SolveLastLayer(const LastLayerSystem& system, const Goal& goal, const Signs& signs,
                    double cutoff, Stack& stack) {
  const int64_t functions = system.basis.rows;
  const int64_t equations = system.basis.columns;
  const int64_t outputs = system.targets.columns;
  Arena<double> arena(Arena<double>::SizeOf(functions + outputs, equations));
  const Matrix<double> weighted = arena.Take(functions, equations);
  const Matrix<double> solutions = arena.Take(outputs, equations);
  bool shared = signs.empty();
  for (int64_t output = 0; output < outputs; ++output) shared &= goal.relative(output) == 0;
  const int64_t together = shared ? outputs : 1;
  for (int64_t first = 0; first < outputs; first += together) {
    const Matrix<double> sides = solutions.Rows(first, together);
    for (int64_t equation = 0; equation < equations; ++equation) {
      const double factor = (shared ? 1 : std::sqrt(system.weights[equation][first])) *
                            (equation < system.values ? 1 : system.spacing);
      for (int64_t function = 0; function < functions; ++function) {
        weighted[function][equation] = factor * system.basis[function][equation];
      }
      for (int64_t side = 0; side < together; ++side) {
        sides[side][equation] = factor * system.targets[equation][first + side];
      }
    }
    if (signs.empty()) {
      LeastSquares(weighted, sides, cutoff);
    } else {
      SignedLeastSquares(weighted, sides.Row(0), SignsOfOutput(stack.architecture, signs, first),
                         cutoff);
    }
  }
  const int64_t offset = stack.architecture.offset(stack.architecture.depth() - 1);
  const Matrix<double> last_layer(&stack.parameters[offset], functions, outputs);
  for (int64_t function = 0; function < functions; ++function) {
    for (int64_t output = 0; output < outputs; ++output) {
      last_layer[function][output] = solutions[output][function];
    }
  }
}

}  // namespace

Model SolveLinear(const Search& search, std::span<const Unit> units, double cutoff) {
  const Coordinates coordinates = search.features.Scaled(search.MakeCoordinates());
  const std::vector<double> emphasis = search.Emphasis(coordinates);
  const int64_t count = search.samples.size();
  const int64_t outputs = search.samples.outputs();
  std::vector<double> features;
  Observations table = search.features.Encode(search.samples.AsTable(), features);
  table.emphasis = {emphasis.data(), count, outputs};
  const std::vector<int64_t> inputs = search.features.ColumnsOf(search.NetworkInputs());
  const Samples samples = Samples(table, coordinates, search.monitor.team()).WithColumns(inputs);
  const int64_t free =
      units.empty() ? 0 : std::ranges::find(inputs, search.space.free().front()) - inputs.begin();
  const Shape shape = search.ShapeOn(inputs);
  Stack stack = LayersFor(units, samples.inputs(), free, outputs,
                          {shape.any_convex() ? Activation::kSoftplus : Activation::kTanh});
  const int64_t last = stack.architecture.depth() - 1;
  const Signs signs = SignsFor(stack.architecture, shape, stack.parameters, last);
  const int64_t functions = stack.architecture[last].inputs + 1;
  const int64_t equations = count * (1 + samples.slopes());

  Arena<double> arena(Arena<double>::SizeOf(functions, equations) +
                      Arena<double>::SizeOf(count, samples.inputs()) +
                      Arena<double>::SizeOf(2 * equations, outputs));
  const Matrix<double> points = arena.Take(count, samples.inputs());
  const Matrix<double> basis = arena.Take(functions, equations);
  const Matrix<double> targets = arena.Take(equations, outputs);
  const Matrix<double> weights = arena.Take(equations, outputs);
  const std::vector<int64_t> rows = Consecutive(count);
  samples.GatherInputs(rows, points);
  std::vector<int64_t> channels = {kValues};
  for (int64_t input = 0; input < samples.inputs(); ++input) {
    if (table.HasSlopes(inputs[input])) channels.push_back(input);
  }
  FillBasis(stack, points, std::span(channels).subspan(1), basis);
  for (int64_t block = 0; block < std::ssize(channels); ++block) {
    const int64_t first = block * count;
    samples.GatherTargets(rows, channels[block], targets.Rows(first, count),
                          weights.Rows(first, count));
    if (block > 0) FillHarmonicSlopes(samples, rows, channels[block], basis.Columns(first, count));
  }

  const double spacing =
      std::pow(static_cast<double>(count),
               -1 / static_cast<double>(samples.inputs() - search.features.extra()));
  SolveLastLayer({basis, targets, weights, count, spacing}, search.goal, signs, cutoff, stack);
  return search.Assemble(stack, inputs, coordinates);
}

}  // namespace uat
