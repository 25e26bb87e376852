// One row of a model of pieces, on the stack: a walk, and then the kernels of a plain network.
#include "model/piece_row.h"

#include <array>
#include <limits>

#include "base/limits.h"
#include "model/pieces.h"
#include "network/chain_rule.h"
#include "network/second_order_row.h"
#include "network/stack_room.h"

namespace uat {
namespace {

// What the chain rule reads of one piece.
struct PieceUnits {
  const Pieces& pieces;
  PieceScaling scaling;

  int64_t inputs() const { return pieces.inputs(); }
  int64_t outputs() const { return pieces.outputs(); }
  const PieceScaling& input_scaling() const { return scaling; }
  const Scaling& output_scaling() const { return pieces.output_scaling(); }
};

template <class T>
void FillWithNan(T* values, int64_t count) {
  std::fill_n(values, count, std::numeric_limits<T>::quiet_NaN());
}

template <class T>
void UnscaleRow(const Pieces& pieces, T* y) {
  const Matrix<T> row(y, 1, pieces.outputs());
  pieces.output_scaling().Unscale(row, row);
}

// These are apart so that each model needs the stack of only one.
template <class T>
[[gnu::noinline]] void UnmixedJacobian(const PackedPieces<T>& packed, int32_t piece, const T* x,
                                       T* y, T* jacobian) {
  std::array<T, kMaxPieceInputs> scaled;
  packed.InputScaling(piece).ScaleRow(x, scaled.data());
  PiecePlan(packed, piece).get().Differentiate(scaled.data(), y, jacobian);
}

template <class T>
[[gnu::noinline]] void MixedValues(const PackedPieces<T>& packed, int32_t piece, const T* x, T* y) {
  std::array<T, kMaxStackWidth> combinations;
  ApplyPiece(packed, piece, x, combinations.data());
  packed.mixing_plan()->Apply(combinations.data(), y);
}

template <class T>
[[gnu::noinline]] void MixedJacobian(const PackedPieces<T>& packed, int32_t piece,
                                     std::span<const T> x, T* y, T* jacobian) {
  const int64_t inputs = std::ssize(x);
  const Packed<T>& mixing = *packed.mixing();
  WithRoom<T, 2 * kMaxStackWidth>(mixing.inputs() * (inputs + 1), [&](T* combinations) {
    T* const slopes = combinations + mixing.inputs();  // [combinations, inputs]
    // The Jacobian is written last, so until then it can hold the scaled inputs.
    packed.InputScaling(piece).ScaleRow(x.data(), jacobian);
    PiecePlan(packed, piece).get().Differentiate(jacobian, combinations, slopes);
    packed.mixing_plan()->Apply(combinations, y);
    for (int64_t output = 0; output < mixing.outputs(); ++output) {
      const T* const weights = mixing[0].transposed[output];
      for (int64_t input = 0; input < inputs; ++input) {
        T sum = 0;
        for (int64_t index = 0; index < mixing.inputs(); ++index) {
          sum += weights[index] * slopes[index * inputs + input];
        }
        jacobian[output * inputs + input] = sum;
      }
    }
  });
}

template <class T>
[[gnu::noinline]] void JacobianWithoutValues(const Pieces& pieces, const T* x, T* jacobian) {
  WithRoom<T, kMaxStackWidth>(pieces.outputs(), [&](T* y) { JacobianRow(pieces, x, y, jacobian); });
}

}  // namespace

template <class T>
void ForwardRow(const Pieces& pieces, const T* x, T* y) noexcept {
  const int32_t piece = pieces.PieceAt(pieces.Leaf(x));
  if (piece < 0) return FillWithNan(y, pieces.outputs());
  const PackedPieces<T>& packed = pieces.packed<T>();
  if (packed.mixing() == nullptr) {
    ApplyPiece(packed, piece, x, y);
  } else {
    MixedValues(packed, piece, x, y);
  }
  UnscaleRow(pieces, y);
}

template <class T>
void JacobianRow(const Pieces& pieces, const T* x, T* y, T* jacobian) noexcept {
  if (y == nullptr) return JacobianWithoutValues(pieces, x, jacobian);
  const int64_t size = pieces.outputs() * pieces.inputs();
  const int32_t piece = pieces.PieceAt(pieces.Leaf(x));
  if (piece < 0) {
    FillWithNan(y, pieces.outputs());
    return FillWithNan(jacobian, size);
  }
  const PackedPieces<T>& packed = pieces.packed<T>();
  const PieceUnits units{pieces, packed.InputScaling(piece)};
  if (packed.mixing() == nullptr) {
    UnmixedJacobian(packed, piece, x, y, jacobian);
  } else {
    MixedJacobian(packed, piece, std::span(x, pieces.inputs()), y, jacobian);
  }
  UnscaleRow(pieces, y);
  ToUserJacobian(units, x, y, jacobian);
  SpreadNan(y[0], jacobian, size);
}

template <class T>
void HessianRow(const Pieces& pieces, const T* x, T* hessian) noexcept {
  const int32_t piece = pieces.PieceAt(pieces.Leaf(x));
  if (piece < 0) return FillWithNan(hessian, pieces.outputs() * pieces.inputs() * pieces.inputs());
  const PackedPieces<T>& packed = pieces.packed<T>();
  typename PackedPieces<T>::RowLayers layers(packed, piece);
  if (packed.mixing() != nullptr) layers.Add((*packed.mixing())[0]);
  HessianOfLayers(PieceUnits{pieces, packed.InputScaling(piece)}, layers.get(), x, hessian);
}

template void ForwardRow(const Pieces&, const float*, float*) noexcept;
template void ForwardRow(const Pieces&, const double*, double*) noexcept;
template void JacobianRow(const Pieces&, const float*, float*, float*) noexcept;
template void JacobianRow(const Pieces&, const double*, double*, double*) noexcept;
template void HessianRow(const Pieces&, const float*, float*) noexcept;
template void HessianRow(const Pieces&, const double*, double*) noexcept;

}  // namespace uat
