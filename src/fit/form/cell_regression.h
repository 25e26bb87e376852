// The fit of one cell of a table. table_cells.h gives the method.
#pragma once

#include <vector>

#include "fit/form/table_cells.h"
#include "fit/sine_basis.h"

namespace uat {

// The highest degree of a piece, for one input to four. A piece then has from 10 to 125 units. More
// would need more rows in each cell, and fewer would converge more slowly.
inline constexpr int64_t kTopDegrees[kMostInputsOfCells] = {10, 8, 7, 5};

struct TableCell {
  std::vector<int32_t> own;       // its rows, rising
  std::vector<int32_t> around{};  // the other rows of its larger box, rising
  PieceTree::Piece piece{};       // whose basis is its degree less 1
  // For each output, the weighted sum of the squared errors on its rows, none of which it has seen.
  std::vector<double> errors{};
};

class CellRegression {
 public:
  // The arguments must outlast this.
  CellRegression(const GatheredRows& rows, const CellPlan& plan);

  // A row's input, after any logarithm.
  double Input(int32_t row, int64_t column) const { return x_[row * rows_.inputs + column]; }
  const std::vector<SineBasis>& bases() const { return bases_; }

  // `own` are some of the parent's own rows, and more than the inputs. The root is its own parent.
  TableCell Fit(std::vector<int32_t> own, const TableCell& parent) const;

 private:
  void SetBox(TableCell& cell, const TableCell& parent) const;
  int64_t DegreeFor(std::span<const int32_t> fitted) const;
  std::vector<double> Features(const PieceTree::Piece& piece, std::span<const int32_t> rows) const;
  std::vector<double> Targets(std::span<const int32_t> rows) const;
  void AddErrors(std::span<const int32_t> rows, std::span<const double> residuals,
                 TableCell& cell) const;

  const GatheredRows& rows_;
  const CellPlan& plan_;
  std::vector<double> x_;
  std::vector<double> y_;  // scaled
  std::vector<SineBasis> bases_;
};

// The distinct values of an input among these rows, counted up to `enough`.
int64_t DistinctValues(Matrix<const double> x, std::span<const int32_t> rows, int64_t column,
                       int64_t enough);

}  // namespace uat
