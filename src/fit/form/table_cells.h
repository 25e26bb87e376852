// Fits pieces to a table of a few inputs.
//
// A tree halves the rows again and again, each time along the input that serves best. Every cell
// gets a ridge regression (ridge.h) on sine units that all cells of its degree share. It is fitted
// to the rows of a somewhat larger box, which keeps it steady at its faces, and judged by the
// leave-one-out error of its own rows. The tree is then pruned by cost and complexity (Breiman et
// al., 1984).
//
// On a large table without noise this is more accurate than a network, and quicker to fit. But it
// has far more parameters, it steps by about its error where cells meet, and it extrapolates badly.
#pragma once

#include <optional>
#include <vector>

#include "fit/form/gathered_rows.h"
#include "model/piece_tree.h"
#include "optimize/monitor.h"

namespace uat {

constexpr int64_t kMostInputsOfCells = 4;

struct CellPlan {
  Coordinates coordinates;       // which give the targets a spread of about 1
  std::vector<int64_t> columns;  // the inputs that pieces read
  std::vector<int64_t> outputs;  // those that they give
  int64_t max_parameters;
};

// Whether the columns are few enough, and the rows, and the values of each column, many enough.
bool SuitsPieces(const GatheredRows& rows, std::span<const int64_t> columns);

// Nothing if the rows do not suit pieces, or even one piece has too many parameters.
std::optional<PieceTree> FitCells(const GatheredRows& rows, const CellPlan& plan, Monitor& monitor);

}  // namespace uat
