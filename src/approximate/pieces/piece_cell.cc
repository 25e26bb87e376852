#include "approximate/pieces/piece_cell.h"

#include <algorithm>
#include <tuple>

namespace uat {

int32_t PieceAt(const Model& model, std::span<const double> x) {
  const Pieces* pieces = model.pieces();
  return pieces != nullptr ? pieces->PieceAt(pieces->Leaf(x.data())) : -1;
}

Space CellOfPiece(const Pieces& pieces, int32_t index, const Space& space, double reach) {
  const PieceTree::Piece& piece = pieces.tree().pieces[index];
  Box box = space.box();
  for (const int64_t input : space.free()) {
    const Scaling::Column column{piece.shift[input], std::abs(piece.scale[input]),
                                 pieces.tree().logarithmic_inputs[input]};
    const double lower = std::max(box.lower[input], column.Unscaled(-reach));
    const double upper = std::min(box.upper[input], column.Unscaled(reach));
    if (lower < upper) std::tie(box.lower[input], box.upper[input]) = std::pair(lower, upper);
  }
  return space.Part(box);
}

}  // namespace uat
