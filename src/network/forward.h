// Evaluating a network.
#pragma once

#include <array>

#include "base/limits.h"
#include "base/matrix.h"
#include "kernels/prefetch.h"
#include "network/network.h"
#include "platform/float_mode.h"

namespace uat {

// Layers take turns at two buffers. This is the most units that each must hold.
template <class T>
std::array<int64_t, 2> BufferWidths(const Packed<T>& packed) {
  std::array<int64_t, 2> widths{};
  for (int64_t layer = 0; layer < packed.depth(); ++layer) {
    widths[layer % 2] = std::max(widths[layer % 2], packed[layer].outputs());
  }
  return widths;
}

// One thread's memory for evaluating tiles. It does not grow with the depth.
template <class T>
class Evaluator {
 public:
  Evaluator(const Packed<T>& packed, int64_t rows);

  // The last layer's outputs, which last until the next call.
  Matrix<T> Forward(Matrix<const T> inputs) const;
  // The same in the user's units.
  void Apply(const Network& network, Matrix<const T> x, Matrix<T> y) const;

 private:
  const Packed<T>& packed_;
  Arena<T> arena_;
  Matrix<T> inputs_;
  std::array<T*, 2> buffers_{};
};

// The layers' inputs for a tile: x itself, or its scaled copy in `room`. They are not padded.
template <class T>
Matrix<const T> ScaledInputs(const Network& network, ConstMatrix<T> x, Matrix<T> room) {
  Prefetch(x);
  return network.input_scaling().identity() ? x : network.input_scaling().ScaleTile(x, room.data);
}

// The modes for each task of a batch. Subnormal results are zero in any case, so only the caller's
// inputs can bring subnormal operands, which make a multiply-add dozens of times slower on some
// CPUs.
inline FloatMode BatchMode(const Network& network) {
  return network.needs_subnormals() ? FloatMode::Current() : FloatMode::WithoutSubnormals();
}

template <class T>
void Forward(const Network& network, ConstMatrix<T> x, Matrix<T> y);

// The outputs, row after row.
template <class T>
std::vector<T> Predictions(const Network& network, Matrix<const T> x) {
  std::vector<T> y(x.rows * network.outputs());
  Forward(network, x, Matrix(y.data(), x.rows, network.outputs()));
  return y;
}

// One row of a network that fits the stack, in the caller's floating-point modes.
template <class T>
void ForwardRow(const Network& network, const T* x, T* y) noexcept;

}  // namespace uat
