// The cell that a piece of a finished model was fitted on.
#pragma once

#include <span>

#include "approximate/space.h"
#include "model/model.h"

namespace uat {

// The index of the piece that gives the value at x, or -1 if there is none.
int32_t PieceAt(const Model& model, std::span<const double> x);

// The part of the box that a piece maps to [-reach, reach] in each input.
Space CellOfPiece(const Pieces& pieces, int32_t index, const Space& space, double reach = 1);

}  // namespace uat
