#include "fit/form/cell_regression.h"

#include <set>

#include "base/vectors.h"
#include "fit/form/ridge.h"
#include "kernels/blas.h"

namespace uat {
namespace {

// A piece is fitted on a box this many times as wide as its rows'. At 1.1 the errors on the
// flamelet table are twice as large, and at 1.5 they are no smaller.
constexpr double kOverlap = 1.3;
// Finer ones bring the units nearer to polynomials, but need larger weights, which floats round.
constexpr double kResolutionOfCells = 1e-3;

// A cell is fitted to at most this many rows for each unit, and only measured on the others.
constexpr int64_t kMostRowsForUnit = 8;
constexpr double kLeastRowsForUnit = 1.5;
// On a grid, a piece that could pass through all the levels of an input might do anything between
// them, and no row would show it. So it needs this many levels for each power.
constexpr double kLevelsForPower = 1.5;

constexpr int64_t kRowsMeasuredAtOnce = 256;

}  // namespace

int64_t DistinctValues(Matrix<const double> x, std::span<const int32_t> rows, int64_t column,
                       int64_t enough) {
  std::set<double> seen;
  for (const int32_t row : rows) {
    seen.insert(x[row][column]);
    if (std::ssize(seen) == enough) break;
  }
  return std::ssize(seen);
}

CellRegression::CellRegression(const GatheredRows& rows, const CellPlan& plan)
    : rows_(rows), plan_(plan) {
  for (int64_t row = 0; row < rows.size(); ++row) {
    for (int64_t column = 0; const double x : rows.x().Row(row)) {
      x_.push_back(plan.coordinates.inputs[column++].logarithmic ? std::log(x) : x);
    }
    for (const int64_t output : plan.outputs) {
      y_.push_back(plan.coordinates.outputs[output].Scaled(rows.y()[row][output]));
    }
  }
  for (int64_t degree = 1; degree <= kTopDegrees[plan.columns.size() - 1]; ++degree) {
    bases_.emplace_back(plan.columns, rows.inputs, degree, kResolutionOfCells);
  }
}

void CellRegression::SetBox(TableCell& cell, const TableCell& parent) const {
  PieceTree::Piece& piece = cell.piece;
  piece.shift.assign(rows_.inputs, 0);
  piece.scale.assign(rows_.inputs, 1);
  for (const int64_t column : plan_.columns) {
    const auto input = [&](int32_t row) { return Input(row, column); };
    const auto [least, most] = std::ranges::minmax(cell.own, {}, input);
    piece.shift[column] = input(least) / 2 + input(most) / 2;
    piece.scale[column] = kOverlap * (input(most) / 2 - input(least) / 2);
    if (!std::isnormal(piece.scale[column])) {
      piece.scale[column] = parent.piece.scale.empty() ? 1 : parent.piece.scale[column];
    }
  }
  std::ranges::set_difference(parent.own, cell.own, std::back_inserter(cell.around));
  Append(cell.around, parent.around);
  std::erase_if(cell.around, [&](int32_t row) {
    return std::ranges::any_of(plan_.columns, [&](int64_t column) {
      return std::abs(Input(row, column) - piece.shift[column]) > piece.scale[column];
    });
  });
  std::ranges::sort(cell.around);
}

int64_t CellRegression::DegreeFor(std::span<const int32_t> fitted) const {
  int64_t degree = std::ssize(bases_);
  for (const int64_t column : plan_.columns) {
    const auto levels =
        static_cast<double>(DistinctValues(rows_.x(), fitted, column, 2 * (degree + 1)));
    degree = std::clamp<int64_t>(static_cast<int64_t>(levels / kLevelsForPower) - 1, 1, degree);
  }
  const auto most_units = static_cast<double>(fitted.size()) / kLeastRowsForUnit;
  while (degree > 1 && static_cast<double>(bases_[degree - 1].units()) > most_units) --degree;
  return degree;
}

std::vector<double> CellRegression::Features(const PieceTree::Piece& piece,
                                             std::span<const int32_t> rows) const {
  const int64_t count = std::ssize(rows);
  std::vector<double> storage(count * rows_.inputs);
  const Matrix<double> points(storage.data(), count, rows_.inputs);
  for (int64_t index = 0; index < count; ++index) {
    for (const int64_t column : plan_.columns) {
      points[index][column] =
          (Input(rows[index], column) - piece.shift[column]) / piece.scale[column];
    }
  }
  const SineBasis& basis = bases_[piece.basis];
  std::vector<double> features(count * basis.units());
  SineFeatures(basis, points, {features.data(), count, basis.units()});
  return features;
}

std::vector<double> CellRegression::Targets(std::span<const int32_t> rows) const {
  const Matrix<const double> y(y_.data(), rows_.size(), std::ssize(plan_.outputs));
  std::vector<double> targets;
  for (const int32_t row : rows) Append(targets, y.Row(row));
  return targets;
}

void CellRegression::AddErrors(std::span<const int32_t> rows, std::span<const double> residuals,
                               TableCell& cell) const {
  const double* residual = residuals.data();
  for (const int32_t row : rows) {
    for (double& error : cell.errors) {
      error += rows_.Weight(row) * *residual * *residual;
      ++residual;
    }
  }
}

TableCell CellRegression::Fit(std::vector<int32_t> own, const TableCell& parent) const {
  const int64_t outputs = std::ssize(plan_.outputs);
  TableCell cell{.own = std::move(own), .errors = std::vector<double>(outputs)};
  SetBox(cell, parent);

  // The rows are in random order, so the first of each kind are a fair sample.
  const int64_t all = std::ssize(cell.own) + std::ssize(cell.around);
  const int64_t count = std::min(all, kMostRowsForUnit * bases_.back().units());
  const int64_t judged = CeilDivide(std::ssize(cell.own) * count, all);
  std::vector<int32_t> fitted(cell.own.begin(), cell.own.begin() + judged);
  Append(fitted, std::span(cell.around).first(count - judged));
  std::vector<double> row_weights;
  for (const int32_t row : fitted) row_weights.push_back(rows_.Weight(row));

  cell.piece.basis = static_cast<int32_t>(DegreeFor(fitted) - 1);
  const SineBasis& basis = bases_[cell.piece.basis];
  RidgeFit fit = FitRidge({Features(cell.piece, fitted).data(), count, basis.units()},
                          {Targets(fitted).data(), count, outputs}, row_weights, judged);
  AddErrors(std::span(fitted).first(judged), fit.residuals, cell);

  const Matrix<double> weights(fit.weights.data(), basis.units() + 1, outputs);
  for (int64_t first = judged; first < std::ssize(cell.own); first += kRowsMeasuredAtOnce) {
    const int64_t size = std::min<int64_t>(kRowsMeasuredAtOnce, std::ssize(cell.own) - first);
    const std::span<const int32_t> rows = std::span(cell.own).subspan(first, size);
    std::vector<double> misses = Targets(rows);
    for (int64_t at = 0; at < std::ssize(misses); ++at) {
      misses[at] = weights[basis.units()][at % outputs] - misses[at];
    }
    Gemm<double>({{Features(cell.piece, rows).data(), size, basis.units()}},
                 weights.Rows(0, basis.units()), {misses.data(), size, outputs}, Update::kAdd);
    AddErrors(rows, misses, cell);
  }
  for (int64_t unit = 0; unit < basis.units(); ++unit) {
    Multiply(weights.Row(unit), basis.Gain(unit));
  }
  cell.piece.weights = std::move(fit.weights);
  return cell;
}

}  // namespace uat
