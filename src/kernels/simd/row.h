// One row through any network, a layer at a time, between buffers on the stack.
#pragma once

#include <utility>

#include "base/limits.h"
#include "kernels/row_plan.h"
#include "kernels/simd/row_sums.h"
#include "kernels/simd/row_tanh.h"

HWY_BEFORE_NAMESPACE();
namespace uat::HWY_NAMESPACE {

template <class T, int kVectors>
HWY_INLINE void RowBlock(const T* x, const Matrix<T>& weights, const T* bias, int64_t column,
                         T* result) {
  Vector<T> sums[kVectors];
  if (bias != nullptr) {
    LoadAll(bias + column, sums);
  } else {
    ZeroAll<T>(sums);
  }
  AddRows<ChainsFor(kVectors)>(PlainInputs<T>{x}, weights.rows, weights.data + column,
                               weights.stride, sums);
  StoreAll(sums, result + column);
}

// result = x·weights + bias, padded. The bias may be null.
template <class T>
HWY_NOINLINE void RowProduct(const T* x, const Matrix<T>& weights, const T* bias, T* result) {
  int64_t column = 0;
  for (; column + 7 * kLanes<T> < weights.columns; column += 8 * kLanes<T>) {
    RowBlock<T, 8>(x, weights, bias, column, result);
  }
  if (column + 3 * kLanes<T> < weights.columns) {
    RowBlock<T, 4>(x, weights, bias, column, result);
    column += 4 * kLanes<T>;
  }
  const int64_t left = weights.columns - column;
  if (left > 2 * kLanes<T>) {
    RowBlock<T, 3>(x, weights, bias, column, result);
  } else if (left > kLanes<T>) {
    RowBlock<T, 2>(x, weights, bias, column, result);
  } else if (left > 0) {
    RowBlock<T, 1>(x, weights, bias, column, result);
  }
}

// Replaces each sum by its activation. Their steps are interleaved, which keeps the processor
// busier than one after another would.
template <class T, Activation::Kind kKind, bool kSlopes, int kVectors>
HWY_INLINE void ActivateAll(Vector<T> constant, Vector<T> (&values)[kVectors], T* slopes) {
  Vector<T> rises[kVectors];
#pragma GCC unroll 8
  for (int at = 0; at < kVectors; ++at) {
    const Jet<T> jet = RowActivated<T, kKind>(values[at], constant);
    values[at] = jet.value;
    rises[at] = jet.slope;
  }
  if constexpr (kSlopes) StoreAll(rises, slopes);
}

// Copies of the activations are most of the kernels' code, so only the usual ones are interleaved.
constexpr bool IsInterleaved(Activation::Kind kind) {
  return kind == Activation::kTanh || kind == Activation::kSin || kind == Activation::kSigmoid ||
         kind == Activation::kRelu;
}

template <class T, bool kSlopes>
struct RowActivation {
  template <Activation::Kind kKind, int kVectors>
  static HWY_INLINE void Block(Vector<T> constant, T* values, T* slopes, int64_t column) {
    Vector<T> block[kVectors];
    LoadAll(values + column, block);
    ActivateAll<T, kKind, kSlopes>(constant, block, kSlopes ? slopes + column : nullptr);
    StoreAll(block, values + column);
  }

  template <Activation::Kind kKind>
  static HWY_INLINE void Run(const PackedLayer<T>& layer, T* values, T* slopes) {
    const auto constant = Splat<T>(layer.activation.constant);
    const int64_t width = layer.outputs();
    int64_t column = 0;
    if constexpr (kHasVectors && IsInterleaved(kKind) && !IsShort(kKind)) {
      for (; column + kLanes<T> < width; column += 2 * kLanes<T>) {
        Block<kKind, 2>(constant, values, slopes, column);
      }
    }
    for (; column < width; column += kLanes<T>) Block<kKind, 1>(constant, values, slopes, column);
  }
};

// Turns a layer's sums into its values, in place. `slopes` may be null.
template <class T>
HWY_NOINLINE void ActivateRow(const PackedLayer<T>& layer, T* values, T* slopes) {
  if (slopes == nullptr) {
    ForKind<RowActivation<T, false>>(layer.activation.kind, layer, values, slopes);
  } else {
    ForKind<RowActivation<T, true>>(layer.activation.kind, layer, values, slopes);
  }
}

// Whether a layer's weights and their transpose would not both stay in a first-level cache of
// 32 KiB. A sweep back then takes dot products with the weights that the value has just read.
template <class T>
constexpr bool CrowdsCache(int64_t inputs, int64_t outputs) {
  return inputs * outputs * sizeof(T) >= 16 << 10;
}

// to = from + addends, or a copy if those are null. Only `to` has no padding.
template <class T>
HWY_NOINLINE void PutRow(const T* from, const T* addends, int64_t count, T* to) {
  int64_t at = 0;
  for (; at + kLanes<T> <= count; at += kLanes<T>) {
    const auto values = hn::Load(kTag<T>, from + at);
    hn::StoreU(addends != nullptr ? hn::Add(values, hn::Load(kTag<T>, addends + at)) : values,
               kTag<T>, to + at);
  }
  for (; at < count; ++at) to[at] = addends != nullptr ? from[at] + addends[at] : from[at];
}

// The first layer's inputs: x itself, or its shifted copy in `room`.
template <class T>
HWY_INLINE const T* ShiftedRow(const T* shifts, const T* x, int64_t count, T* room) {
  if (shifts == nullptr) return x;
  int64_t at = 0;
  for (; at + kLanes<T> <= count; at += kLanes<T>) {
    hn::Store(hn::Sub(hn::LoadU(kTag<T>, x + at), hn::LoadU(kTag<T>, shifts + at)), kTag<T>,
              room + at);
  }
  for (; at < count; ++at) room[at] = x[at] - shifts[at];
  return room;
}

// The outputs of a linear last layer. Its bias is added last, since it may hold the large shift of
// a scaling, to which each partial sum would else be rounded.
template <class T>
HWY_INLINE void LinearOutputs(const PackedLayer<T>& last, const T* hidden, T* room, T* y) {
  if (last.narrow) {
    for (int64_t output = 0; output < last.outputs(); ++output) {
      y[output] = Dot(hidden, last.transposed[output], last.inputs()) + last.bias[output];
    }
  } else {
    RowProduct<T>(hidden, last.weights, nullptr, room);
    PutRow<T>(room, last.bias, last.outputs(), y);
  }
}

template <class T>
HWY_INLINE const PackedLayer<T>& LayerAt(const RowPlan<T>& plan, int64_t index) {
  return index < std::ssize(plan.hidden) ? plan.hidden[index] : *plan.last;
}

template <class T>
HWY_NOINLINE RowStatus AnyValues(const RowPlan<T>& plan, const T* x, T* y) noexcept {
  alignas(kAlignmentBytes) T buffers[2][kMaxStackWidth];
  T* next = buffers[0];
  T* spare = buffers[1];
  x = ShiftedRow(plan.shifts, x, LayerAt(plan, 0).inputs(), spare);
  for (const PackedLayer<T>& layer : plan.hidden.first(plan.hidden.size() - plan.end_depth)) {
    RowProduct(x, layer.weights, layer.bias, next);
    ActivateRow<T>(layer, next, nullptr);
    x = next;
    std::swap(next, spare);
  }
  const PackedLayer<T>& last = *plan.last;
  if (plan.end_kernel != nullptr) {
    RowPlan<T> end = plan;
    end.hidden = plan.hidden.last(plan.end_depth);
    end.shifts = nullptr;
    plan.end_kernel(end, x, y);
  } else if (last.activation.kind == Activation::kIdentity) {
    LinearOutputs(last, x, next, y);
  } else {
    RowProduct(x, last.weights, last.bias, next);
    ActivateRow<T>(last, next, nullptr);
    PutRow<T>(next, nullptr, last.outputs(), y);
  }
  return RowStatus::kDone;
}

}  // namespace uat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
