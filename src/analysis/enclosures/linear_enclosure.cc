// Rounding is handled as one more relaxation. A sum of n terms, in any order, is off by at most
// n·2^-53 times the sum of their magnitudes. That holds for the network's own sums, and for those
// of a substitution, whose error in each coefficient is multiplied by a value of known magnitude.
// Both come to a multiple of Σ|weight·input| + |bias|, by which each unit's lines are moved apart.
#include "analysis/enclosures/linear_enclosure.h"

namespace uat {
namespace {

// Units whose two limits are substituted together, as the rows of one product.
constexpr int64_t kUnitsInTile = 32;

// Measured times, in the multiply-adds of a large product.
constexpr double kWorkForLayer = 10000;
constexpr double kWorkForKinkedUnit = 12000;
constexpr double kWorkForSmoothUnit = 80000;
constexpr double kWorkForCoefficient = 150;
constexpr double kWorkForScalarWeight = 100;
constexpr double kWorkForProductWeight = 4;

bool NeedsTightening(const Architecture& architecture, int64_t layer) {
  // The first layer's intervals are exact already, as are the identity's lines.
  return layer > 0 && architecture[layer].activation.kind != Activation::kIdentity;
}

}  // namespace

LinearEnclosure::LinearEnclosure(const Network& network)
    : network_(network), levels_(1), underflow_(architecture().depth()) {
  for (const Layer& layer : architecture().layers()) {
    levels_.emplace_back(layer.outputs);
    units_.emplace_back(layer.outputs);
  }
  const int64_t width = architecture().MaxWidth();
  arena_ = Arena<double>(2 * Arena<double>::SizeOf(2 * kUnitsInTile, width));
  for (double*& buffer : buffers_) buffer = arena_.Take(2 * kUnitsInTile, width).data;
}

EnclosureWork LinearEnclosure::Work(const Architecture& architecture) {
  double work = 0;
  double row_work = 0;  // to take one row of coefficients back to the inputs
  for (int64_t layer = 0; layer < architecture.depth(); ++layer) {
    const auto inputs = static_cast<double>(architecture[layer].inputs);
    const auto outputs = static_cast<double>(architecture[layer].outputs);
    row_work += kWorkForCoefficient * inputs;
    const double unit_work = architecture[layer].activation.IsPiecewiseLinear()
                                 ? kWorkForKinkedUnit
                                 : kWorkForSmoothUnit;
    work += kWorkForLayer + (unit_work + kWorkForScalarWeight * inputs) * outputs;
    if (NeedsTightening(architecture, layer)) work += 2 * outputs * row_work;
    row_work += kWorkForProductWeight * inputs * outputs;
  }
  return {work, kWorkForLayer * static_cast<double>(architecture.depth()) +
                    kWorkForScalarWeight * static_cast<double>(architecture.parameter_count())};
}

double LinearEnclosure::LastWork() const {
  const auto [enclose, bound] = Work(architecture());
  return enclose + bound;
}

// The network sums over the inputs; a substitution over the outputs, and then over the layers.
double LinearEnclosure::RoundingShare(int64_t layer) const {
  return kRounding *
         static_cast<double>(architecture()[layer].inputs + architecture()[layer].outputs +
                             architecture().depth() + kOtherOperations);
}

void LinearEnclosure::Enclose(const Sides& box) {
  levels_[0] = box;
  for (int64_t layer = 0; layer < architecture().depth(); ++layer) {
    overflows_ = !SumIntervals(layer);
    if (overflows_) return;
    if (NeedsTightening(architecture(), layer)) TightenSums(layer);
    RelaxUnits(layer);
  }
}

// Returns false if a sum may overflow.
bool LinearEnclosure::SumIntervals(int64_t layer) {
  const PackedLayer<double>& packed = network_.packed<double>()[layer];
  const Sides& inputs = levels_[layer];
  double sizes = 1;
  for (const Interval& input : inputs) sizes += 1 + input.Magnitude();
  for (int64_t index = 0; index < packed.outputs(); ++index) {
    Interval sum{packed.bias[index], packed.bias[index]};
    double size = std::abs(packed.bias[index]);
    for (int64_t input = 0; input < packed.inputs(); ++input) {
      const Interval term = inputs[input].Times(packed.transposed[index][input]);
      sum = sum.Plus(term);
      size += term.Magnitude();
    }
    if (!(size < kLargestSum)) return false;
    UnitBounds& unit = units_[layer][index];
    unit.spread = sum.Width();
    unit.rounding = RoundingShare(layer) * size + kUnderflow;
    unit.sum = sum.Widened(2 * unit.rounding);  // the network's sum, and this one
    sizes += size;
  }
  underflow_[layer] = kUnderflow * sizes;
  return std::isfinite(sizes);
}

void LinearEnclosure::TightenSums(int64_t layer) {
  const PackedLayer<double>& packed = network_.packed<double>()[layer];
  std::array<double, 2 * kUnitsInTile> constants;
  for (int64_t first = 0; first < packed.outputs(); first += kUnitsInTile) {
    // Even rows are sums, and odd rows their negatives.
    const int64_t rows = 2 * std::min(kUnitsInTile, packed.outputs() - first);
    const Matrix<double> coefficients = Coefficients(layer, rows);
    for (int64_t row = 0; row < rows; ++row) {
      const int64_t index = first + row / 2;
      const double sign = row % 2 == 0 ? 1 : -1;
      constants[row] = sign * packed.bias[index] + units_[layer][index].rounding;
      for (int64_t input = 0; input < packed.inputs(); ++input) {
        coefficients[row][input] = sign * packed.transposed[index][input];
      }
    }
    for (int64_t earlier = layer - 1; earlier >= 0; --earlier) {
      Substitute(earlier, std::span(constants).first(rows));
    }
    const Matrix<double> slopes = Coefficients(0, rows);
    for (int64_t row = 0; row < rows; row += 2) {
      Interval& sum = units_[layer][first + row / 2].sum;
      sum = sum.Within(
          {-Top(slopes.Row(row + 1), constants[row + 1]), Top(slopes.Row(row), constants[row])});
    }
  }
}

void LinearEnclosure::RelaxUnits(int64_t layer) {
  const PackedLayer<double>& packed = network_.packed<double>()[layer];
  for (int64_t index = 0; index < packed.outputs(); ++index) {
    UnitBounds& unit = units_[layer][index];
    const Relaxation relaxation = Relax(packed.activation, unit.sum);
    const auto without_bias = [&](const Line& line, double side) {
      const double allowance = 2 * std::abs(line.slope) * unit.rounding +
                               RoundingShare(layer) * std::abs(line.intercept) + kUnderflow;
      return Line{line.slope, line.intercept + line.slope * packed.bias[index] + side * allowance};
    };
    unit.lines = {without_bias(relaxation.below, -1), without_bias(relaxation.above, 1)};
    unit.looseness = relaxation.looseness;
    unit.allowance =
        Distance(unit.lines[0], unit.lines[1], unit.sum.Middle() - packed.bias[index]) -
        unit.looseness;
    levels_[layer + 1][index] = relaxation.values;
  }
}

// Neighbouring levels take turns in the two buffers.
Matrix<double> LinearEnclosure::Coefficients(int64_t level, int64_t rows) const {
  const int64_t width = std::ssize(levels_[level]);
  return {buffers_[level % 2], rows, width, PaddedStride<double>(width)};
}

// Each row's coefficients·values + constant is an upper bound. This turns one in the layer's
// outputs into one in its inputs.
void LinearEnclosure::Substitute(int64_t layer, std::span<double> constants) const {
  const Matrix<double> coefficients = Coefficients(layer + 1, std::ssize(constants));
  const std::vector<UnitBounds>& units = units_[layer];
  for (int64_t row = 0; row < coefficients.rows; ++row) {
    double sum = underflow_[layer];
    for (int64_t index = 0; index < coefficients.columns; ++index) {
      double& coefficient = coefficients[row][index];
      const Line& line = units[index].lines[coefficient > 0 ? 1 : 0];
      sum += coefficient * line.intercept;
      coefficient *= line.slope;
    }
    constants[row] += sum;
  }
  network_.packed<double>().Pull(layer, coefficients, Coefficients(layer, coefficients.rows));
}

// The most that slopes·inputs + constant reaches in the box.
double LinearEnclosure::Top(std::span<const double> slopes, double constant) const {
  double sum = 0;
  double size = 0;
  for (size_t input = 0; input < slopes.size(); ++input) {
    const Interval term = levels_[0][input].Times(slopes[input]);
    sum += term.high;
    size += term.Magnitude();
  }
  const double top = constant + (sum + RoundingShare(0) * size);
  return std::isfinite(top) ? top : kUnbounded;
}

// Shares each unit's blame among its inputs, as they widen its sum.
std::vector<double> LinearEnclosure::BlameInputs(int64_t layer,
                                                 std::span<const double> blame) const {
  const PackedLayer<double>& packed = network_.packed<double>()[layer];
  std::vector<double> shares(packed.inputs());
  for (int64_t index = 0; index < packed.outputs(); ++index) {
    if (units_[layer][index].spread == 0) continue;
    const double rate = blame[index] / units_[layer][index].spread;
    for (int64_t input = 0; input < packed.inputs(); ++input) {
      shares[input] += rate * std::abs(packed.transposed[index][input]);
    }
  }
  for (size_t input = 0; input < shares.size(); ++input) {
    shares[input] *= levels_[layer][input].Width();
  }
  return shares;
}

UpperBound LinearEnclosure::Bound(SignedOutput output) {
  if (overflows_) return NoBound(network_.inputs());

  const int64_t depth = architecture().depth();
  const std::span<double> outputs = Coefficients(depth, 1).Row(0);
  std::ranges::fill(outputs, 0);
  outputs[output.index] = output.sign;
  std::vector<double> blame(outputs.size());
  double constant = 0;
  double looseness = 0;
  double rounding = 0;
  for (int64_t layer = depth - 1; layer >= 0; --layer) {
    const double* coefficients = Coefficients(layer + 1, 1).data;
    for (size_t index = 0; index < blame.size(); ++index) {
      const UnitBounds& unit = units_[layer][index];
      const double weight = std::abs(coefficients[index]);
      blame[index] += weight * unit.looseness;
      looseness += weight * unit.looseness;
      rounding += weight * unit.allowance;
    }
    blame = BlameInputs(layer, blame);
    Substitute(layer, {&constant, 1});
  }
  if (looseness <= rounding) std::ranges::fill(blame, 0);

  const std::span<const double> slopes = Coefficients(0, 1).Row(0);
  const double top = Top(slopes, constant);
  return {.limit = std::min(top, levels_[depth][output.index].Times(output.sign).high),
          .slopes = {slopes.begin(), slopes.end()},
          .plane_top = top,
          .rounding = rounding,
          .blame = std::move(blame)};
}

}  // namespace uat
