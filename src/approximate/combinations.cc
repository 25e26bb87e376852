#include "approximate/combinations.h"

#include <algorithm>

#include "base/vectors.h"
#include "kernels/lapack.h"

namespace uat {
namespace {

// Of the goal. The components of a smooth family fall off quickly, so a small share costs only one
// or two more of them, and leaves the rest to the fit.
constexpr double kProjectionShare = 0.1;
// Of the outputs. With more combinations, restoring the outputs costs about what they save.
constexpr double kMostCombinationsShare = 0.75;
// As many components as samples restore those exactly, and say nothing of other points.
constexpr int64_t kSamplesForCombination = 4;
// The decomposition reads at most this many samples, and the rest test it.
constexpr int64_t kMostDecomposed = 1000;

// Each output's least allowed error.
std::vector<double> Tightest(Matrix<const double> allowed) {
  std::vector<double> least(allowed[0], allowed[0] + allowed.columns);
  for (int64_t row = 1; row < allowed.rows; ++row) {
    for (int64_t output = 0; output < allowed.columns; ++output) {
      least[output] = std::min(least[output], allowed[row][output]);
    }
  }
  return least;
}

void DivideInto(std::span<const double> values, std::span<const double> units,
                std::span<double> quotients) {
  std::ranges::transform(values, units, quotients.begin(), std::divides());
}

// How many of the first `components` restore every row, or nothing if all of them do not.
std::optional<int64_t> ComponentsNeeded(Matrix<const double> components,
                                        std::span<const double> units, Matrix<const double> values,
                                        Matrix<const double> allowed) {
  std::vector<double> rest(values.columns);
  std::vector<double> limits(values.columns);
  const auto within = [](double error, double limit) { return std::abs(error) <= limit; };
  int64_t count = 1;
  // A further component can raise one entry of an earlier row's error, so go round until all hold.
  for (int64_t row = 0, held = 0; held < values.rows; row = (row + 1) % values.rows, ++held) {
    DivideInto(values.Row(row), units, rest);
    DivideInto(allowed.Row(row), units, limits);
    for (int64_t used = 0; used < count || !std::ranges::equal(rest, limits, within); ++used) {
      if (used == components.rows) return std::nullopt;
      AddScaled(rest, -Dot(rest, components.Row(used)), components.Row(used));
      if (used < count) continue;
      ++count;
      held = 0;
    }
  }
  return count;
}

}  // namespace

std::optional<Combinations> PrincipalCombinations(Matrix<const double> values,
                                                  Matrix<const double> allowed) {
  const int64_t outputs = values.columns;
  const int64_t rows = std::min(values.rows, kMostDecomposed);
  const int64_t most =
      std::min(static_cast<int64_t>(kMostCombinationsShare * static_cast<double>(outputs)),
               rows / kSamplesForCombination);
  if (most == 0) return std::nullopt;

  const std::vector<double> units = Tightest(allowed);
  std::vector<double> storage(rows * outputs);
  const Matrix<double> components(storage.data(), rows, outputs);
  for (int64_t row = 0; row < rows; ++row) {
    DivideInto(values.Row(row * values.rows / rows), units, components.Row(row));
  }
  if (!AllFinite(storage) || !AllFinite(units)) return std::nullopt;
  const std::vector<double> sizes = RightSingularVectors(components);
  if (sizes.empty() || !std::isnormal(sizes.front())) return std::nullopt;
  const std::optional<int64_t> count =
      ComponentsNeeded(components.Rows(0, most), units, values, allowed);
  if (!count) return std::nullopt;

  const double size = sizes.front() / std::sqrt(static_cast<double>(rows));
  Combinations found{outputs, *count, std::vector<double>(outputs * *count),
                     std::vector<double>(outputs * *count)};
  for (int64_t index = 0; index < *count; ++index) {
    for (int64_t output = 0; output < outputs; ++output) {
      const double scale = size * units[output];
      found.to_combinations[output * *count + index] = components[index][output] / scale;
      found.to_outputs[index * outputs + output] = components[index][output] * scale;
    }
  }
  return found;
}

std::optional<Combinations> FindCombinations(const Search& search, const Coordinates& coordinates) {
  const Matrix<const double> y = search.samples.y();
  // A mixture of outputs has none of their shapes.
  if (y.columns < 2 || !search.shape().empty()) return std::nullopt;
  std::vector<double> values;
  std::vector<double> allowed;
  for (int64_t row = 0; row < y.rows; ++row) {
    for (int64_t output = 0; output < y.columns; ++output) {
      const Scaling::Column& column = coordinates.outputs[output];
      values.push_back(column.Scaled(y[row][output]));
      allowed.push_back(kProjectionShare * search.Allowed(row, output) *
                        std::abs(column.ScaledSlope(y[row][output])));
    }
  }
  return PrincipalCombinations({values.data(), y.rows, y.columns},
                               {allowed.data(), y.rows, y.columns});
}

Combinations Leading(const Combinations& all, int64_t count) {
  Combinations leading{all.outputs, count, {}, all.to_outputs};
  leading.to_outputs.resize(count * all.outputs);
  for (int64_t output = 0; output < all.outputs; ++output) {
    Append(leading.to_combinations, all.reducing().Row(output).first(count));
  }
  return leading;
}

Stack WithOutputsTimes(const Stack& stack, Matrix<const double> matrix) {
  std::vector<Layer> layers = stack.architecture.layers();
  const int64_t first = stack.architecture.offset(std::ssize(layers) - 1);
  const int64_t rows = layers.back().inputs + 1;  // the bias is one more
  layers.back().outputs = matrix.columns;
  std::vector<double> parameters(first + rows * matrix.columns);
  std::copy_n(stack.parameters.begin(), first, parameters.begin());
  const Matrix<const double> from(&stack.parameters[first], rows, matrix.rows);
  const Matrix<double> to(&parameters[first], rows, matrix.columns);
  for (int64_t row = 0; row < rows; ++row) AddRows(matrix, from[row], to.Row(row));
  return {Architecture(std::move(layers)), std::move(parameters)};
}

CombinedTable::CombinedTable(const Observations& all, const Scaling& outputs,
                             const Combinations& combinations)
    : table_(all) {
  const int64_t rows = all.inputs.rows();
  const int64_t count = combinations.count;
  const int64_t slopes = all.jacobians.given() ? all.inputs.columns() : 0;
  targets_.resize(rows * count);
  jacobians_.resize(rows * count * slopes);
  emphasis_.resize(rows * count);
  const Matrix<double> targets(targets_.data(), rows, count);
  const Matrix<double> emphasis(emphasis_.data(), rows, count);
  for (int64_t output = 0; output < combinations.outputs; ++output) {
    const std::span<const double> shares = combinations.reducing().Row(output);
    // An error in each combination reaches this output with this mean square.
    double reach = 0;
    for (int64_t index = 0; index < count; ++index) {
      reach += std::pow(combinations.restoring()[index][output], 2);
    }
    for (int64_t row = 0; row < rows; ++row) {
      if (all.Weight(row) == 0) continue;
      const double value = all.targets(row, output);
      AddScaled(targets.Row(row), outputs[output].Scaled(value), shares);
      emphasis[row][0] += reach * all.emphasis[row][output];
      for (int64_t input = 0; input < slopes; ++input) {
        const double slope =
            outputs[output].ScaledSlope(value) * all.jacobians(row, output * slopes + input);
        for (int64_t index = 0; index < count; ++index) {
          jacobians_[(row * count + index) * slopes + input] += slope * shares[index];
        }
      }
    }
  }
  for (int64_t row = 0; row < rows; ++row) std::ranges::fill(emphasis.Row(row), +emphasis[row][0]);
  Multiply(emphasis_, 1 / MaxNorm(emphasis_));
  table_.targets = Matrix<const double>(targets);
  table_.emphasis = emphasis;
  if (slopes > 0) table_.jacobians = Matrix<const double>(jacobians_.data(), rows, count * slopes);
}

}  // namespace uat
