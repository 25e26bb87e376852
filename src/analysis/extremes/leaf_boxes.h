// The parts into which the cuts of a tree of pieces divide a box.
#pragma once

#include <vector>

#include "analysis/enclosures/interval.h"
#include "base/function_ref.h"
#include "model/piece_tree.h"

namespace uat {

// The way to a leaf passes only where sign·(the border's value) is not negative.
struct BorderSide {
  int32_t border;
  double sign;
};

// The points that the cuts send towards a leaf. They reach it if they also pass the borders.
struct LeafBox {
  int32_t piece;
  Sides sides;  // in the user's units
  // A cut's threshold belongs to the part above it, so the last double in a side may be before its
  // end.
  std::vector<double> last;
  std::vector<BorderSide> borders;
};

// With no piece, cut or border.
LeafBox WholeBox(const Sides& box);

// Visits each leaf that has a piece, and that the cuts send some point of the box towards.
void ForEachLeafBox(const PieceTree& tree, const Sides& box, FunctionRef<void(LeafBox)> visit);

}  // namespace uat
