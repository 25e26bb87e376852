// One row through one piece, or one border, on the stack. Its basis must fit the stack.
#pragma once

#include <array>

#include "kernels/row_plan.h"
#include "model/packed_pieces.h"

namespace uat {

// The plan of a piece's basis, ending in the piece's own last layer.
template <class T>
class PiecePlan {
 public:
  PiecePlan(const PackedPieces<T>& pieces, int32_t piece)
      : last_(pieces.LastLayer(piece)), plan_(pieces.BasisPlan(pieces.BasisOf(piece))) {
    plan_.last = &last_;
  }
  PiecePlan(const PiecePlan&) = delete;
  PiecePlan& operator=(const PiecePlan&) = delete;
  ~PiecePlan() = default;

  const RowPlan<T>& get() const { return plan_; }

 private:
  PackedLayer<T> last_;
  RowPlan<T> plan_;
};

// From one row in the user's units to values[width], before any mixing.
template <class T, class From>
void ApplyPiece(const PackedPieces<T>& pieces, int32_t piece, const From* x, T* values) noexcept {
  std::array<T, kMaxPieceInputs> scaled;
  pieces.InputScaling(piece).ScaleRow(x, scaled.data());
  PiecePlan(pieces, piece).get().Apply(scaled.data(), values);
}

}  // namespace uat
