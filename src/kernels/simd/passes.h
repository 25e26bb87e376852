// Passes over a tile that do a layer's work around its GEMM, or all of it if the layer is thin.
#pragma once

#include "base/matrix.h"
#include "kernels/simd.h"
#include "kernels/simd/activations.h"
#include "kernels/simd/multiply.h"

HWY_BEFORE_NAMESPACE();
namespace uat::HWY_NAMESPACE {

// An activation is a long chain of steps. This many rows side by side keep the processor busy.
constexpr int kRowsInBlock = 4;

// Calls pass.Block<rows>(first) on blocks that cover `rows` rows.
template <int kRows, class Pass>
HWY_INLINE void ForBlocks(const Pass& pass, int64_t rows) {
  int64_t row = 0;
  if constexpr (kRows > 1) {
    for (; row + kRows <= rows; row += kRows) pass.template Block<kRows>(row);
  }
  for (; row < rows; ++row) pass.template Block<1>(row);
}

// Compact kernels take a long activation one row at a time, which is too few for a quick product.
constexpr bool TakesBlocks(Activation::Kind kind) { return !kCompact || IsShort(kind); }
// With AVX2 the longest ones would then take 1.4 to 1.6 times as long, so they take two.
constexpr bool TakesPairs(Activation::Kind kind) {
  return kCompact && HWY_TARGET == HWY_AVX2 &&
         (kind == Activation::kTanh || kind == Activation::kSoftplus || kind == Activation::kGelu);
}

// A product with two vectors of columns reads each left factor once for both, and has enough sums
// in flight. That takes the 32 registers of AVX-512, and pays where the activation is quick.
constexpr bool TakesTwoVectors(Activation::Kind kind) {
  return !kCompact && HWY_TARGET == HWY_AVX3 &&
         (IsShort(kind) || kind == Activation::kSigmoid || kind == Activation::kTanh);
}

template <class T, bool kMultiplies, int kVectors, int kRows>
HWY_INLINE void PreActivations(const WeightedSums<T>& sums, Matrix<T> values, int64_t row,
                               int64_t step, int64_t column, Vector<T> (&z)[kVectors][kRows]) {
#pragma GCC unroll 8
  for (int index = 0; index < kVectors * kRows; ++index) {
    const int part = index / kRows;
    const int at = index % kRows;
    z[part][at] = sums.bias_by_row ? hn::Set(kTag<T>, sums.bias[row + at * step])
                                   : hn::Load(kTag<T>, sums.bias + column + part * kLanes<T>);
  }
  if (kVectors == 1 && (!kMultiplies || sums.left.data == nullptr)) {
#pragma GCC unroll 4
    for (int at = 0; at < kRows; ++at) {
      z[0][at] = hn::Add(z[0][at], hn::Load(kTag<T>, values[row + at * step] + column));
    }
    return;
  }
  for (int64_t inner = 0; inner < sums.right.rows; ++inner) {
#pragma GCC unroll 8
    for (int index = 0; index < kVectors * kRows; ++index) {
      const int part = index / kRows;
      const int at = index % kRows;
      const auto left = hn::Set(kTag<T>, sums.left[row + at * step][inner]);
      const auto right = hn::Load(kTag<T>, sums.right[inner] + column + part * kLanes<T>);
      z[part][at] = hn::MulAdd(left, right, z[part][at]);
    }
  }
}

template <class T, int kDerivatives, Activation::Kind kKind>
struct ActivationBlocks {
  WeightedSums<T> sums;
  Matrix<T> values;
  T* slopes;
  T* curvatures;
  T constant;

  // With a step of 0, all the block's rows are the same one.
  template <int kRows>
  HWY_INLINE void Block(int64_t row, int64_t step = 1) const {
    int64_t column = 0;
    if constexpr (kRows == kRowsInBlock && kDerivatives == 0 && TakesTwoVectors(kKind)) {
      for (; sums.left.data != nullptr && column + kLanes<T> < values.columns;
           column += 2 * kLanes<T>) {
        Vector<T> z[2][kRows];
        PreActivations<T, true>(sums, values, row, step, column, z);
        Put(z[0], row, step, column);
        Put(z[1], row, step, column + kLanes<T>);
      }
    }
    for (; column < values.columns; column += kLanes<T>) {
      Vector<T> z[1][kRows];
      PreActivations<T, TakesBlocks(kKind)>(sums, values, row, step, column, z);
      Put(z[0], row, step, column);
    }
  }

  // Stores the activations of z down a column of the tile.
  template <int kRows>
  HWY_INLINE void Put(const Vector<T> (&z)[kRows], int64_t row, int64_t step,
                      int64_t column) const {
    Vector<T> value[kRows], slope[kRows], curvature[kRows];
#pragma GCC unroll 4
    for (int at = 0; at < kRows; ++at) {
      const Jet<T> jet = Activated<T, kKind>(z[at], hn::Set(kTag<T>, constant));
      value[at] = jet.value;
      slope[at] = jet.slope;
      curvature[at] = jet.curvature;
    }
#pragma GCC unroll 4
    for (int at = 0; at < kRows; ++at) {
      const int64_t place = (row + at * step) * values.stride + column;
      hn::Store(value[at], kTag<T>, values.data + place);
      if (kDerivatives > 0 && (kInlinesActivations || slopes != nullptr)) {
        hn::Store(slope[at], kTag<T>, slopes + place);
      }
      if (kDerivatives > 1 && (!kCompact || curvatures != nullptr)) {
        hn::Store(curvature[at], kTag<T>, curvatures + place);
      }
    }
  }
};

template <class T, int kDerivatives>
struct ActivationPass {
  template <Activation::Kind kKind>
  static HWY_NOINLINE void Run(double constant, const WeightedSums<T>& sums, Matrix<T> values,
                               T* slopes, T* curvatures) {
    const ActivationBlocks<T, kDerivatives, kKind> blocks{sums, values, slopes, curvatures,
                                                          static_cast<T>(constant)};
    if constexpr (kDerivatives == 0 && TakesPairs(kKind)) {
      for (int64_t row = 0; row < values.rows; row += 2) {
        blocks.template Block<2>(row, row + 1 < values.rows ? 1 : 0);
      }
    } else {
      constexpr bool kInBlocks = kDerivatives < 2 && TakesBlocks(kKind);
      ForBlocks<kInBlocks ? kRowsInBlock : 1>(blocks, values.rows);
    }
  }
};

template <class T>
HWY_NOINLINE void RunActivationPass(Activation activation, const WeightedSums<T>& sums,
                                    Matrix<T> values, T* slopes, T* curvatures) {
  const auto [kind, constant] = activation;
  // Compact kernels let a pass that computes more stand in for the others.
  if (slopes == nullptr) {
    ForKind<ActivationPass<T, kInlinesActivations ? 0 : 2>>(kind, constant, sums, values, slopes,
                                                            curvatures);
  } else if (curvatures == nullptr) {
    ForKind<ActivationPass<T, kCompact ? 2 : 1>>(kind, constant, sums, values, slopes, curvatures);
  } else {
    ForKind<ActivationPass<T, 2>>(kind, constant, sums, values, slopes, curvatures);
  }
}

template <class T>
void Activate(Activation activation, const WeightedSums<T>& sums, Matrix<T> values, T* slopes,
              T* curvatures) {
  if (!TakesBlocks(activation.kind) && sums.left.data != nullptr) {
    Multiply<T>({sums.left}, sums.right, values, Update::kOverwrite);
  }
  RunActivationPass(activation, sums, values, slopes, curvatures);
}

// Stores the vectors, times their factors, down a column of the tile, and adds them to its sum.
template <class T>
struct ScaledTile {
  Matrix<T> values;
  const T* factors;
  T* sums;

  template <int kRows>
  HWY_INLINE void Put(const Vector<T> (&vectors)[kRows], int64_t row, int64_t column) const {
    Vector<T> sum;
#pragma GCC unroll 4
    for (int at = 0; at < kRows; ++at) {
      const int64_t place = (row + at) * values.stride + column;
      const auto scaled = factors != nullptr
                              ? hn::Mul(vectors[at], hn::Load(kTag<T>, factors + place))
                              : vectors[at];
      hn::Store(scaled, kTag<T>, values.data + place);
      sum = at == 0 ? scaled : hn::Add(sum, scaled);
    }
    if (sums == nullptr) return;
    hn::Store(hn::Add(sum, hn::Load(kTag<T>, sums + column)), kTag<T>, sums + column);
  }

  template <int kRows>
  HWY_INLINE void Block(int64_t row) const {
    for (int64_t column = 0; column < values.columns; column += kLanes<T>) {
      Vector<T> vectors[kRows];
#pragma GCC unroll 4
      for (int at = 0; at < kRows; ++at) vectors[at] = hn::Load(kTag<T>, values[row + at] + column);
      Put(vectors, row, column);
    }
  }
};

template <class T>
void ScaleAndSum(Matrix<T> values, const T* factors, T* sums) {
  ForBlocks<kRowsInBlock>(ScaledTile<T>{values, factors, sums}, values.rows);
}

template <class T, bool kOneOutput>
struct NarrowBlocks {
  NarrowGradients<T> narrow;
  ScaledTile<T> hidden;

  template <int kRows>
  HWY_INLINE void Block(int64_t row) const {
    const int64_t outputs = kOneOutput ? 1 : narrow.deltas.columns;
    for (int64_t column = 0; column < hidden.values.columns; column += kLanes<T>) {
      Vector<T> values[kRows], pulled[kRows];
#pragma GCC unroll 4
      for (int at = 0; at < kRows; ++at) {
        values[at] = hn::Load(kTag<T>, hidden.values[row + at] + column);
        pulled[at] = Splat<T>(0);
      }
      for (int64_t output = 0; output < outputs; ++output) {
        const auto weights = hn::Load(kTag<T>, narrow.transposed[output] + column);
        auto sum = Splat<T>(0);
#pragma GCC unroll 4
        for (int at = 0; at < kRows; ++at) {
          const auto delta = hn::Set(kTag<T>, narrow.deltas[row + at][output]);
          pulled[at] = hn::MulAdd(delta, weights, pulled[at]);
          sum = hn::MulAdd(delta, values[at], sum);
        }
        T* const total = narrow.weight_sums[output] + column;
        hn::Store(hn::Add(sum, hn::Load(kTag<T>, total)), kTag<T>, total);
      }
      hidden.Put(pulled, row, column);
    }
    for (int64_t output = 0; output < outputs; ++output) {
      T sum = narrow.deltas[row][output];
#pragma GCC unroll 4
      for (int at = 1; at < kRows; ++at) sum += narrow.deltas[row + at][output];
      narrow.bias_sums[output] += sum;
    }
  }
};

template <class T>
void PullNarrow(const NarrowGradients<T>& narrow, Matrix<T> values, const T* factors, T* sums) {
  if (narrow.deltas.columns == 1) {
    ForBlocks<kRowsInBlock>(NarrowBlocks<T, true>{narrow, {values, factors, sums}}, values.rows);
  } else {
    ForBlocks<kRowsInBlock>(NarrowBlocks<T, false>{narrow, {values, factors, sums}}, values.rows);
  }
}

}  // namespace uat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
