#include "approximate/pieces/sine_fit.h"

#include <algorithm>
#include <numeric>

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

  UnitValues features(basis, points, rows);
  for (int64_t channel = 0; channel <= slopes; ++channel) {
    if (channel == 1) features.SwitchToCosines(basis);
    // A slope counts for what it does over the distance between points.
    const double reach = channel == 0 ? 1 : 1 / static_cast<double>(basis.degree());
    for (int64_t unit = 0; unit <= units; ++unit) {
      double* const row = system[unit] + channel * size;
      if (unit == units) {
        for (int64_t index = 0; index < size; ++index)
          row[index] = channel == 0 ? factors[index] : 0;
        continue;
      }
      const double gain =
          basis.Gain(unit) * (channel == 0 ? 1 : reach * basis.Frequency(channel - 1, unit));
      for (int64_t index = 0; index < size; ++index) {
        row[index] = gain * factors[index] * features.values()[unit][index];
      }
    }
    for (int64_t side = 0; side < count; ++side) {
      for (int64_t index = 0; index < size; ++index) {
        const int64_t entry = rows[index] * points.outputs + first + side;
        const double target = channel == 0 ? points.y[entry] - offsets[side]
                                           : points.jacobians[entry * points.inputs + channel - 1];
        sides[side][channel * size + index] = reach * factors[index] * target;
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

std::vector<int64_t> FirstRows(int64_t count) {
  std::vector<int64_t> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

// At the points from `start` on.
void Measure(const SineBasis& basis, const FitPoints& points, int64_t start, SineFit& fit) {
  const Matrix<const double> weights(fit.weights.data(), basis.units() + 1, points.outputs);
  for (int64_t first = start; first < points.size(); first += kPointsAtOnce) {
    std::vector<int64_t> rows(std::min(kPointsAtOnce, points.size() - first));
    std::iota(rows.begin(), rows.end(), first);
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

DesignSolver::DesignSolver(const SineBasis& basis, const FitPoints& design, double resolution)
    : basis_(basis), size_(design.size()) {
  std::vector<double> storage((basis.units() + 1) * size_, 1);
  const Matrix<double> system(storage.data(), basis.units() + 1, size_);
  Copy(UnitValues(basis, design, FirstRows(size_)).values(), system);
  for (int64_t unit = 0; unit < basis.units(); ++unit) Multiply(system.Row(unit), basis.Gain(unit));
  factors_ = FactorizeRidge(system, Ridge(resolution));
}

bool DesignSolver::Suits(const FitPoints& points) const {
  return points.jacobians.empty() && !NeedSeparateSolves(points, FirstRows(size_));
}

SineFit DesignSolver::Fit(const FitPoints& points, double aim) const {
  const int64_t functions = basis_.units() + 1;
  const Matrix orthogonal(factors_.orthogonal.data(), functions, size_);
  SineFit fit{.weights = std::vector<double>(functions * points.outputs),
              .ratios = std::vector<double>(points.size()),
              .work = static_cast<double>(3 * functions * size_ * points.outputs)};
  std::vector<double> errors(size_);
  std::vector<double> solution(functions);
  for (int64_t output = 0; output < points.outputs; ++output) {
    const double offset = points.y[output];
    for (int64_t row = 0; row < size_; ++row)
      errors[row] = offset - points.y[row * points.outputs + output];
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
