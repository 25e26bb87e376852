// One row through a whole network, on the stack.
#pragma once

#include <utility>

#include "base/limits.h"
#include "kernels/simd.h"
#include "kernels/simd/activations.h"
#include "kernels/simd/products.h"

HWY_BEFORE_NAMESPACE();
namespace uat::HWY_NAMESPACE {

// kVectors vectors of x·weights + bias, from `column` on. The inputs take turns at kChains sets of
// sums, to keep more of them in flight.
template <class T, int kChains, int kVectors>
HWY_INLINE void RowSums(const T* x, Matrix<const T> weights, const T* bias, int64_t column,
                        Vector<T> (&sums)[kVectors]) {
  Vector<T> chains[kChains][kVectors];
#pragma GCC unroll 8
  for (int sum = 0; sum < kChains * kVectors; ++sum) {
    chains[sum / kVectors][sum % kVectors] =
        sum < kVectors && bias != nullptr ? hn::Load(kTag<T>, bias + column + sum * kLanes<T>)
                                          : Splat<T>(0);
  }
  const T* row = weights.data + column;
  const T* const end = x + weights.rows;
  const auto add = [&](Vector<T>(&chain)[kVectors]) HWY_ATTR {
    const auto input = hn::Set(kTag<T>, *x++);
#pragma GCC unroll 8
    for (int at = 0; at < kVectors; ++at) {
      chain[at] = hn::MulAdd(input, hn::Load(kTag<T>, row + at * kLanes<T>), chain[at]);
    }
    row += weights.stride;
  };
#pragma GCC unroll 4
  for (int chain = 1; chain < kChains; ++chain) {
    if ((weights.rows & (kChains - 1)) >= chain) add(chains[chain]);
  }
  while (x != end) {
#pragma GCC unroll 4
    for (int chain = 0; chain < kChains; ++chain) add(chains[chain]);
  }
#pragma GCC unroll 8
  for (int at = 0; at < kVectors; ++at) {
    sums[at] = hn::Add(chains[0][at], chains[1][at]);
    if constexpr (kChains == 4) sums[at] = hn::Add(sums[at], hn::Add(chains[2][at], chains[3][at]));
  }
}

// Up to this many inputs, two chains finish as soon as four.
constexpr int64_t kShortChain = 8;

template <class T, int kVectors>
HWY_INLINE void RowBlock(const T* x, Matrix<const T> weights, const T* bias, int64_t column,
                         T* result) {
  Vector<T> sums[kVectors];
  if (kVectors <= 2 && weights.rows > kShortChain) {
    RowSums<T, kVectors <= 2 ? 4 : 2>(x, weights, bias, column, sums);
  } else {
    RowSums<T, 2>(x, weights, bias, column, sums);
  }
#pragma GCC unroll 8
  for (int at = 0; at < kVectors; ++at)
    hn::Store(sums[at], kTag<T>, result + column + at * kLanes<T>);
}

// result = x·weights + bias, padded. The bias may be null.
template <class T>
HWY_INLINE void RowProduct(const T* x, Matrix<const T> weights, const T* bias, T* result) {
  int64_t column = 0;
  for (; column + 3 * kLanes<T> < weights.columns; column += 4 * kLanes<T>) {
    RowBlock<T, 4>(x, weights, bias, column, result);
  }
  const int64_t left = weights.columns - column;
  if (left <= 0) return;
  if (left <= kLanes<T>) {
    RowBlock<T, 1>(x, weights, bias, column, result);
  } else if (left <= 2 * kLanes<T>) {
    RowBlock<T, 2>(x, weights, bias, column, result);
  } else {
    RowBlock<T, 3>(x, weights, bias, column, result);
  }
}

template <class T, bool kSlopes>
struct RowActivation {
  template <Activation::Kind kKind>
  static HWY_INLINE void Run(const PackedLayer<T>& layer, T* values, T* slopes) {
    const auto constant = Splat<T>(layer.activation.constant);
    const int64_t width = layer.outputs();
    int64_t column = 0;
    do {
      const Jet<T> jet = Activated<T, kKind>(hn::Load(kTag<T>, values + column), constant);
      hn::Store(jet.value, kTag<T>, values + column);
      if constexpr (kSlopes) hn::Store(jet.slope, kTag<T>, slopes + column);
      column += kLanes<T>;
    } while (column < width);
  }
};

template <class T>
HWY_INLINE void NarrowRow(const PackedLayer<T>& layer, const T* hidden, T* y) {
  for (int64_t output = 0; output < layer.outputs(); ++output) {
    y[output] = Dot(hidden, layer.transposed[output], layer.inputs()) + layer.bias[output];
  }
}

template <class T, Activation::Kind kKind>
HWY_NOINLINE Vector<T> ValueByCall(Vector<T> z, Vector<T> constant) {
  return Activated<T, kKind>(z, constant).value;
}

// Compact kernels share one copy of a long activation, beside which a call costs little.
template <class T, Activation::Kind kKind>
HWY_INLINE Vector<T> FusedValue(Vector<T> z, Vector<T> constant) {
  if constexpr (kCompact && kInlinesActivations && IsLong(kKind)) {
    return ValueByCall<T, kKind>(z, constant);
  } else {
    return Activated<T, kKind>(z, constant).value;
  }
}

// The last hidden layer and one or two narrow outputs, with nothing stored in between.
template <class T, int kOutputs>
struct FusedEnd {
  template <Activation::Kind kKind, int kVectors>
  static HWY_INLINE void Block(const PackedLayer<T>& layer, const T* x, Matrix<const T> outgoing,
                               int64_t column, Vector<T> (&totals)[kOutputs]) {
    Vector<T> sums[kVectors];
    RowSums<T, 2>(x, layer.weights, layer.bias, column, sums);
#pragma GCC unroll 8
    for (int at = 0; at < kVectors; ++at) {
      const auto value = FusedValue<T, kKind>(sums[at], Splat<T>(layer.activation.constant));
#pragma GCC unroll 2
      for (int output = 0; output < kOutputs; ++output) {
        totals[output] = hn::MulAdd(
            value, hn::Load(kTag<T>, outgoing[output] + column + at * kLanes<T>), totals[output]);
      }
    }
  }

  // kVectors is all the hidden layer's vectors, or 0 for any number.
  template <Activation::Kind kKind, int kVectors = 0>
  static HWY_NOINLINE void Run(std::span<const PackedLayer<T>> layers, const T* x, T* y) noexcept {
    const Matrix<const T> outgoing = layers[1].transposed;
    Vector<T> totals[kOutputs];
#pragma GCC unroll 2
    for (int output = 0; output < kOutputs; ++output) totals[output] = Splat<T>(0);
    if constexpr (kVectors > 0) {
      Block<kKind, kVectors>(layers[0], x, outgoing, 0, totals);
    } else {
      const int64_t width = layers[0].outputs();
      int64_t column = 0;
      for (; kInlinesActivations && column + 3 * kLanes<T> < width; column += 4 * kLanes<T>) {
        Block<kKind, 4>(layers[0], x, outgoing, column, totals);
      }
      for (; column < width; column += kLanes<T>) {
        Block<kKind, 1>(layers[0], x, outgoing, column, totals);
      }
    }
#pragma GCC unroll 2
    for (int output = 0; output < kOutputs; ++output) {
      y[output] = Total<T>(totals[output]) + layers[1].bias[output];
    }
  }
};

// With so little work to do, finding the way to it would take as long.
template <class T>
struct FusedKernel {
  template <Activation::Kind kKind>
  static HWY_INLINE void Run(int64_t width, RowKernel<T>* kernel) {
    if constexpr (kInlinesActivations) {
      *kernel = width <= kLanes<T>       ? FusedEnd<T, 1>::template Run<kKind, 1>
                : width <= 2 * kLanes<T> ? FusedEnd<T, 1>::template Run<kKind, 2>
                                         : FusedEnd<T, 1>::template Run<kKind, 0>;
    } else {
      *kernel = FusedEnd<T, 1>::template Run<kKind, 0>;
    }
  }
};

template <class T>
HWY_INLINE RowKernel<T> FusedKernelFor(const PackedLayer<T>& hidden) {
  RowKernel<T> kernel = nullptr;
  ForKind<FusedKernel<T>>(hidden.activation.kind, hidden.outputs(), &kernel);
  return kernel;
}

template <class T>
HWY_INLINE bool CanFuse(std::span<const PackedLayer<T>> layers) {
  return layers.size() == 2 && layers[1].narrow && layers[1].outputs() == 1;
}

template <class T>
HWY_NOINLINE void ApplyLayers(std::span<const PackedLayer<T>> layers, const T* x, T* y) noexcept {
  alignas(kAlignmentBytes) T buffers[2][kMaxStackWidth];
  T* next = buffers[0];
  T* spare = buffers[1];
  for (;; layers = layers.subspan(1)) {
    const PackedLayer<T>& layer = layers.front();
    if (CanFuse(layers)) return FusedKernelFor(layer)(layers, x, y);
    if (layer.narrow) return NarrowRow(layer, x, y);
    RowProduct<T>(x, layer.weights, layer.bias, next);
    ForKind<RowActivation<T, false>>(layer.activation.kind, layer, next, nullptr);
    x = next;
    std::swap(next, spare);
    if (layers.size() == 1) break;
  }
  std::copy_n(x, layers.front().outputs(), y);
}

template <class T>
RowKernel<T> ChooseRowKernel(std::span<const PackedLayer<T>> layers) {
  if (CanFuse(layers)) return FusedKernelFor(layers[0]);
  // Each fused kernel is slow to compile, so two outputs have one only for the usual piece.
  const bool usual_piece = layers.size() == 2 && layers[0].activation.kind == Activation::kSin &&
                           layers[1].narrow && layers[1].outputs() == 2;
  return usual_piece ? FusedEnd<T, 2>::template Run<Activation::kSin> : ApplyLayers<T>;
}

}  // namespace uat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
