#include "fit/form/ridge.h"

#include <limits>

#include "base/vectors.h"
#include "kernels/blas.h"
#include "kernels/lapack.h"

namespace uat {
namespace {

// The ridges are shares of the largest singular value. A lower one would allow weights that cancel
// beyond the precision of a float. Beside the least ridge, a direction that is weaker than
// kLeastSingularValue has no effect. Rounding can leave a leverage just above 1, so 1 less the
// leverage is at least kLeastSlack.
constexpr double kRidges[] = {1e-7, 1e-6, 1e-5, 1e-4, 3e-4, 1e-3, 3e-3, 1e-2, 3e-2, 0.1, 1};
constexpr double kLeastSingularValue = 1e-12;
constexpr double kLeastSlack = 1e-12;

std::vector<double> Product(Factor<double> left, Matrix<const double> right) {
  std::vector<double> product(left.rows() * right.columns);
  Gemm<double>(left, right, {product.data(), left.rows(), right.columns}, Update::kOverwrite);
  return product;
}

// Columns less their weighted means, with each row times the root of its share of the weight.
struct Centred {
  Centred(Matrix<const double> columns, std::span<const double> shares)
      : rows(columns.rows), means(columns.columns) {
    for (int64_t row = 0; row < rows; ++row) AddScaled(means, shares[row], columns.Row(row));
    for (int64_t row = 0; row < rows; ++row) {
      const double root = std::sqrt(shares[row]);
      for (int64_t at = 0; at < columns.columns; ++at) {
        values.push_back(root * (columns[row][at] - means[at]));
      }
    }
  }
  Matrix<const double> matrix() const { return {values.data(), rows, std::ssize(means)}; }

  int64_t rows;
  std::vector<double> means;
  std::vector<double> values;
};

// The features are left·diag(singular)·right, and `directions` is rightᵀ / singular. The weakest
// directions are zeros.
class RidgeSolver {
 public:
  RidgeSolver(const Centred& features, const Centred& targets, std::span<const double> shares)
      : features_(features),
        targets_(targets),
        shares_(shares),
        count_(std::ssize(features.means)),
        outputs_(std::ssize(targets.means)),
        directions_(count_ * count_) {
    std::vector<double> right = features.values;
    singular_ = RightSingularVectors({right.data(), features.rows, count_});
    singular_.resize(count_);
    for (int64_t mode = 0; mode < count_ && IsKept(mode); ++mode) {
      for (int64_t at = 0; at < count_; ++at) {
        directions_[at * count_ + mode] = right[mode * count_ + at] / singular_[mode];
      }
    }
    left_ = Product({features.matrix()}, {directions_.data(), count_, count_});
    projections_ = Product({Left(), true}, targets.matrix());
  }

  // The leave-one-out residuals of all outputs under one ridge.
  std::vector<double> Residuals(double ridge) const {
    const std::vector<double> kept = Kept(std::vector(outputs_, ridge));
    std::vector<double> residuals = Product({Left()}, {kept.data(), count_, outputs_});
    std::vector<double> filters;
    for (int64_t mode = 0; mode < count_; ++mode) filters.push_back(Filter(mode, ridge));
    for (int64_t row = 0; row < features_.rows; ++row) {
      double slack = 1 - shares_[row];
      for (int64_t mode = 0; mode < count_; ++mode) {
        slack -= filters[mode] * Left()[row][mode] * Left()[row][mode];
      }
      const double factor = 1 / (std::max(slack, kLeastSlack) * std::sqrt(shares_[row]));
      for (int64_t at = row * outputs_; at < (row + 1) * outputs_; ++at) {
        residuals[at] = factor * (targets_.values[at] - residuals[at]);
      }
    }
    return residuals;
  }

  std::vector<double> Weights(std::span<const double> ridges) const {
    const std::vector<double> kept = Kept(ridges);
    std::vector<double> weights =
        Product({{directions_.data(), count_, count_}}, {kept.data(), count_, outputs_});
    std::vector<double> bias = targets_.means;
    for (int64_t at = 0; at < count_; ++at) {
      AddScaled(bias, -features_.means[at], std::span(weights).subspan(at * outputs_, outputs_));
    }
    Append(weights, bias);
    return weights;
  }

 private:
  Matrix<const double> Left() const { return {left_.data(), features_.rows, count_}; }
  bool IsKept(int64_t mode) const { return singular_[mode] > kLeastSingularValue * singular_[0]; }

  // The share of a mode that a ridge lets through.
  double Filter(int64_t mode, double ridge) const {
    if (!IsKept(mode)) return 0;
    const double ratio = ridge * singular_[0] / singular_[mode];
    return 1 / (1 + ratio * ratio);
  }

  // The projections after each output's ridge.
  std::vector<double> Kept(std::span<const double> ridges) const {
    std::vector<double> kept = projections_;
    for (int64_t at = 0; at < std::ssize(kept); ++at) {
      kept[at] *= Filter(at / outputs_, ridges[at % outputs_]);
    }
    return kept;
  }

  const Centred& features_;
  const Centred& targets_;
  std::span<const double> shares_;
  int64_t count_;
  int64_t outputs_;
  std::vector<double> singular_;
  std::vector<double> directions_;   // [features, modes]
  std::vector<double> left_;         // [rows, modes]
  std::vector<double> projections_;  // of the targets on those: [modes, outputs]
};

}  // namespace

RidgeFit FitRidge(Matrix<const double> features, Matrix<const double> targets,
                  std::span<const double> row_weights, int64_t judged) {
  std::vector<double> shares(row_weights.begin(), row_weights.end());
  Multiply(shares, 1 / std::reduce(shares.begin(), shares.end()));
  const Centred x(features, shares);
  const Centred y(targets, shares);
  const RidgeSolver solver(x, y, shares);

  const int64_t outputs = targets.columns;
  std::vector<double> least(outputs, std::numeric_limits<double>::infinity());
  std::vector<double> ridges(outputs, 1);
  std::vector<double> residuals(targets.rows * outputs, std::numeric_limits<double>::infinity());
  for (const double ridge : kRidges) {
    const std::vector<double> trial = solver.Residuals(ridge);
    for (int64_t output = 0; output < outputs; ++output) {
      double error = 0;
      for (int64_t row = 0; row < judged; ++row) {
        error += shares[row] * trial[row * outputs + output] * trial[row * outputs + output];
      }
      if (!(error < least[output])) continue;
      least[output] = error;
      ridges[output] = ridge;
      for (int64_t at = output; at < std::ssize(trial); at += outputs) residuals[at] = trial[at];
    }
  }
  return {solver.Weights(ridges), std::move(residuals)};
}

void SineFeatures(const SineBasis& basis, Matrix<const double> points, Matrix<double> features) {
  Arena<double> arena(Arena<double>::SizeOf(basis.inputs() + basis.units(), points.rows));
  arena.Zero();
  const Matrix<double> columns = arena.Take(basis.inputs(), points.rows);
  const Matrix<double> values = arena.Take(basis.units(), points.rows);
  for (int64_t row = 0; row < points.rows; ++row) {
    for (int64_t input = 0; input < points.columns; ++input) {
      columns[input][row] = points[row][input];
    }
  }
  basis.Sines(columns, values);
  for (int64_t unit = 0; unit < basis.units(); ++unit) {
    const double gain = basis.Gain(unit);
    for (int64_t row = 0; row < points.rows; ++row) features[row][unit] = gain * values[unit][row];
  }
}

}  // namespace uat
