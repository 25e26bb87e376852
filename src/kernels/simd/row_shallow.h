// One row through one hidden layer of any width and one or two linear outputs, as in a piece.
//
// The units go by in blocks, from their sums through the activation into the outputs' dot products,
// so the layer's values are never stored.
#pragma once

#include "kernels/simd/row.h"

HWY_BEFORE_NAMESPACE();
namespace uat::HWY_NAMESPACE {

// This is apart so that only a row with shifts needs its stack.
template <class T>
HWY_NOINLINE RowStatus RunShifted(const RowPlan<T>& plan, const T* x, T* y,
                                  typename RowPlan<T>::ValueKernel run) noexcept {
  alignas(kAlignmentBytes) T room[kMaxStackWidth];
  return run(plan, ShiftedRow(plan.shifts, x, plan.hidden.front().inputs(), room), y);
}

template <class T, Activation::Kind kKind, int kOutputs>
class ShallowNetwork {
 public:
  static RowStatus Values(const RowPlan<T>& plan, const T* x, T* y) noexcept {
    return plan.shifts == nullptr ? Run(plan, x, y) : RunShifted<T>(plan, x, y, Run);
  }

 private:
  static HWY_NOINLINE RowStatus Run(const RowPlan<T>& plan, const T* x, T* y) noexcept {
    const PackedLayer<T>& layer = plan.hidden.front();
    const PackedLayer<T>& last = *plan.last;
    Vector<T> totals[kOutputs];
    ZeroAll<T>(totals);
    int64_t column = 0;
    if constexpr (IsInterleaved(kKind) || kKind == Activation::kSilu) {
      for (; column + 3 * kLanes<T> < layer.outputs(); column += 4 * kLanes<T>) {
        Block<4>(layer, x, last.transposed, column, totals);
      }
    }
    for (; column < layer.outputs(); column += kLanes<T>) {
      Block<1>(layer, x, last.transposed, column, totals);
    }
#pragma GCC unroll 2
    for (int output = 0; output < kOutputs; ++output) {
      y[output] = TotalOf<T>(totals[output]) + last.bias[output];
    }
    return RowStatus::kDone;
  }

  template <int kVectors>
  static HWY_INLINE void Block(const PackedLayer<T>& layer, const T* x, const Matrix<T>& outgoing,
                               int64_t column, Vector<T> (&totals)[kOutputs]) {
    Vector<T> values[kVectors];
    LoadAll(layer.bias + column, values);
    AddRows<2>(PlainInputs<T>{x}, layer.inputs(), layer.weights.data + column, layer.weights.stride,
               values);
    ActivateAll<T, kKind, false>(Splat<T>(layer.activation.constant), values, nullptr);
#pragma GCC unroll 8
    for (int term = 0; term < kVectors * kOutputs; ++term) {
      const int at = term / kOutputs;
      const int output = term % kOutputs;
      const auto weights = hn::Load(kTag<T>, outgoing[output] + column + at * kLanes<T>);
      totals[output] = hn::MulAdd(values[at], weights, totals[output]);
    }
  }
};

}  // namespace uat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
