#include "approximate/pieces/sine_fit.h"

#include <algorithm>

#include "base/indices.h"
#include "base/vectors.h"
#include "kernels/blas.h"
#include "kernels/lapack.h"

namespace uat {
namespace {

// The penalty's root, as a share of the goal beside the function's size. A larger one limits the
// accuracy (any_franke), and a smaller one lets the weights grow, and with them the error in float.
constexpr double kRidgeOverResolution = 1e-3;
constexpr double kLeastRidge = 1e-15;

// Outputs whose allowed errors vary by less than this factor over the cell share one unweighted
// solve. So do any that are more than a few.
constexpr double kNearlyUniform = 2;
constexpr int64_t kMostSeparateOutputs = 4;

// Their units' values then stay in cache.
constexpr int64_t kPointsAtOnce = 512;

// The points at some rows, transposed for the basis, and room for its units there.
class UnitValues {
 public:
  UnitValues(const SineBasis& basis, const FitPoints& points, std::span<const int64_t> rows)
      : arena_(Arena<double>::SizeOf(points.inputs + basis.units(), std::ssize(rows))),
        x_(arena_.Take(points.inputs, std::ssize(rows))),
        values_(arena_.Take(basis.units(), std::ssize(rows))) {
    std::fill_n(x_.data, x_.rows * x_.stride, 0);  // for the padding
    for (int64_t index = 0; index < x_.columns; ++index) {
      for (int64_t input = 0; input < points.inputs; ++input) {
        x_[input][index] = points.x[rows[index] * points.inputs + input];
      }
    }
    basis.Sines(x_, values_);
  }

  Matrix<const double> values() const { return values_; }
  void SwitchToCosines(const SineBasis& basis) { basis.Cosines(x_, values_); }

  // [points, columns], for weights[units, columns].
  std::vector<double> Times(Matrix<const double> weights) const {
    std::vector<double> product(values_.columns * weights.columns);
    Gemm<double>({values_, true}, weights, {product.data(), values_.columns, weights.columns},
                 Update::kOverwrite);
    return product;
  }

 private:
  Arena<double> arena_;
  Matrix<double> x_;
  Matrix<double> values_;
};

bool NeedSeparateSolves(const FitPoints& points, std::span<const int64_t> rows) {
  for (int64_t output = 0; points.outputs <= kMostSeparateOutputs && output < points.outputs;
       ++output) {
    const auto allowed = [&](int64_t row) { return points.allowed[row * points.outputs + output]; };
    const auto [least, most] = std::ranges::minmax(rows, {}, allowed);
    if (allowed(most) > kNearlyUniform * allowed(least)) return true;
  }
  return false;
}

// Channel 0 has the values, and each further one the slopes along one input. A slope counts for
// what it does over the distance between points.
double WeightOfChannel(const SineBasis& basis, int64_t channel) {
  return channel == 0 ? 1 : 1 / static_cast<double>(basis.degree());
}

// [units + 1, equations]: the values at these rows, each times its factor, and then their slopes
// along each input, for as many as there is room.
void FillSystem(const SineBasis& basis, const FitPoints& points, std::span<const int64_t> rows,
                std::span<const double> factors, Matrix<double> system) {
  const int64_t size = std::ssize(rows);
  UnitValues features(basis, points, rows);
  for (int64_t channel = 0; channel * size < system.columns; ++channel) {
    if (channel == 1) features.SwitchToCosines(basis);
    for (int64_t unit = 0; unit < basis.units(); ++unit) {
      const double gain =
          basis.Gain(unit) *
          (channel == 0 ? 1 : WeightOfChannel(basis, channel) * basis.Frequency(channel - 1, unit));
      double* const row = system[unit] + channel * size;
      for (int64_t index = 0; index < size; ++index) {
        row[index] = gain * factors[index] * features.values()[unit][index];
      }
    }
  }
  std::ranges::fill(system.Row(basis.units()), 0);
  std::ranges::copy(factors, system[basis.units()]);
}

// Of the value less `offset`, or of a slope.
double TargetOf(const FitPoints& points, int64_t entry, int64_t channel, double offset) {
  return channel == 0 ? points.y[entry] - offset
                      : points.jacobians[entry * points.inputs + channel - 1];
}

// Fills the columns of `weights` for `count` outputs from `first` on, which share their row
// weights. Returns the work.
double SolveOutputs(const SineBasis& basis, const FitPoints& points, std::span<const int64_t> rows,
                    int64_t first, int64_t count, bool weighted, double ridge,
                    Matrix<double> weights) {
  const int64_t size = std::ssize(rows);
  const int64_t slopes = points.jacobians.empty() ? 0 : points.inputs;
  const int64_t units = basis.units();
  const int64_t equations = size * (1 + slopes);
  Arena<double> arena(Arena<double>::SizeOf(units + 1 + count, equations));
  const Matrix<double> system = arena.Take(units + 1, equations);
  const Matrix<double> sides = arena.Take(count, equations);

  std::vector<double> factors(size, 1);
  for (int64_t index = 0; weighted && index < size; ++index) {
    factors[index] = 1 / points.allowed[rows[index] * points.outputs + first];
  }
  // The loosest row has a weight of 1, so the penalty is negligible for all.
  Multiply(factors, 1 / std::ranges::min(factors));
  // The first value is taken off, so that the penalty does not pull the bias toward zero.
  const double* const offsets = &points.y[rows[0] * points.outputs + first];

  FillSystem(basis, points, rows, factors, system);
  for (int64_t channel = 0; channel <= slopes; ++channel) {
    for (int64_t side = 0; side < count; ++side) {
      for (int64_t index = 0; index < size; ++index) {
        const int64_t entry = rows[index] * points.outputs + first + side;
        sides[side][channel * size + index] = WeightOfChannel(basis, channel) * factors[index] *
                                              TargetOf(points, entry, channel, offsets[side]);
      }
    }
  }

  const std::vector<double> solution = RidgeLeastSquares(system, sides, ridge);
  for (int64_t side = 0; side < count; ++side) {
    for (int64_t unit = 0; unit <= units; ++unit) {
      weights[unit][first + side] = basis.Gain(unit) * solution[side * (units + 1) + unit];
    }
    weights[units][first + side] += offsets[side];
  }
  return static_cast<double>(equations * (units + 1) * (units + 1 + 2 * count));
}

void Record(const FitPoints& points, int64_t entry, double error, SineFit& fit) {
  const double ratio = std::isfinite(error) ? std::abs(error) / points.allowed[entry]
                                            : std::numeric_limits<double>::infinity();
  double& at_point = fit.ratios[entry / points.outputs];
  at_point = std::max(at_point, ratio);
  if (ratio <= fit.worst_ratio) return;
  fit.worst_ratio = ratio;
  fit.worst_output = entry % points.outputs;
}

double Ridge(double resolution) { return std::max(kRidgeOverResolution * resolution, kLeastRidge); }

// At the points from `start` on.
void Measure(const SineBasis& basis, const FitPoints& points, int64_t start, SineFit& fit) {
  const Matrix<const double> weights(fit.weights.data(), basis.units() + 1, points.outputs);
  for (int64_t first = start; first < points.size(); first += kPointsAtOnce) {
    const std::vector<int64_t> rows =
        Consecutive(std::min(kPointsAtOnce, points.size() - first), first);
    const std::vector<double> sums =
        UnitValues(basis, points, rows).Times(weights.Rows(0, basis.units()));
    for (size_t index = 0; index < sums.size(); ++index) {
      const int64_t entry = first * points.outputs + index;
      Record(points, entry,
             sums[index] + weights[basis.units()][entry % points.outputs] - points.y[entry], fit);
    }
  }
}

}  // namespace

SineFit FitSines(const SineBasis& basis, const FitPoints& points, std::span<const int64_t> rows,
                 double resolution) {
  SineFit fit;
  fit.weights.resize((basis.units() + 1) * points.outputs);
  const Matrix<double> weights(fit.weights.data(), basis.units() + 1, points.outputs);
  const double ridge = Ridge(resolution);
  const bool separate = NeedSeparateSolves(points, rows);
  const int64_t together = separate ? 1 : points.outputs;
  for (int64_t first = 0; first < points.outputs; first += together) {
    fit.work += SolveOutputs(basis, points, rows, first, together, separate, ridge, weights);
  }
  fit.ratios.resize(points.size());
  Measure(basis, points, 0, fit);
  return fit;
}

DesignSolver::DesignSolver(const SineBasis& basis, const FitPoints& design, bool has_jacobians,
                           double resolution)
    : basis_(basis),
      size_(design.size()),
      equations_(size_ * (1 + (has_jacobians ? design.inputs : 0))) {
  std::vector<double> storage((basis.units() + 1) * equations_);
  const Matrix<double> system(storage.data(), basis.units() + 1, equations_);
  FillSystem(basis, design, Consecutive(size_), std::vector<double>(size_, 1), system);
  factors_ = FactorizeRidge(system, Ridge(resolution));
}

bool DesignSolver::Suits(const FitPoints& points) const {
  return !NeedSeparateSolves(points, Consecutive(size_));
}

SineFit DesignSolver::Fit(const FitPoints& points, double aim) const {
  const int64_t functions = basis_.units() + 1;
  const Matrix orthogonal(factors_.orthogonal.data(), functions, equations_);
  SineFit fit{.weights = std::vector<double>(functions * points.outputs),
              .ratios = std::vector<double>(points.size()),
              .work = static_cast<double>(3 * functions * equations_ * points.outputs)};
  std::vector<double> errors(equations_);
  std::vector<double> solution(functions);
  for (int64_t output = 0; output < points.outputs; ++output) {
    const double offset = points.y[output];
    for (int64_t equation = 0; equation < equations_; ++equation) {
      const int64_t channel = equation / size_;
      const int64_t entry = equation % size_ * points.outputs + output;
      errors[equation] =
          -WeightOfChannel(basis_, channel) * TargetOf(points, entry, channel, offset);
    }
    const std::vector<double> targets = errors;
    for (int64_t function = 0; function < functions; ++function) {
      solution[function] = -Dot(orthogonal.Row(function), targets);
      AddScaled(errors, solution[function], orthogonal.Row(function));
    }
    SolveUpper(factors_.upper, {solution.data(), 1, functions});
    solution.back() += offset;
    for (int64_t function = 0; function < functions; ++function) {
      fit.weights[function * points.outputs + output] = basis_.Gain(function) * solution[function];
    }
    for (int64_t row = 0; row < size_; ++row)
      Record(points, row * points.outputs + output, errors[row], fit);
  }
  if (fit.worst_ratio <= aim) Measure(basis_, points, size_, fit);
  return fit;
}

}  // namespace uat
