// The products of a first layer in which few units read many inputs.
//
// A GEMM would fill its vectors with padding, or need the inputs transposed. Here the lanes run
// along the caller's rows instead, and the price is adding across a vector for each product. Such a
// layer does little work for each byte, so the loop also asks for the rows that come next.
#pragma once

#include "kernels/prefetch.h"
#include "kernels/simd.h"
#include "kernels/simd/transpose.h"

HWY_BEFORE_NAMESPACE();
namespace uat::HWY_NAMESPACE {

// Adds the halves of a vector until 16 bytes are left.
template <class Tag>
HWY_INLINE auto AddHalves(Tag /*tag*/, hn::Vec<Tag> sums) {
#if HWY_TARGET != HWY_SCALAR
  if constexpr (hn::MaxLanes(Tag()) > kSquare<hn::TFromD<Tag>>) {
    const hn::Half<Tag> half;
    return AddHalves(half, hn::Add(hn::LowerHalf(half, sums), hn::UpperHalf(half, sums)));
  } else
#endif
    return sums;
}

// Stores the totals of kSquare vectors. This is TransposeSquares with the two results of each step
// added, which takes fewer steps than totalling each vector.
template <class T>
HWY_INLINE void StoreTotals(Vector<T>* sums, T* totals) {
#if HWY_TARGET != HWY_SCALAR
  for (int count = kSquare<T> / 2; count > 0; count /= 2) {
    for (int at = 0; at < count; ++at) {
      sums[at] = hn::Add(hn::InterleaveLower(kTag<T>, sums[at], sums[at + count]),
                         hn::InterleaveUpper(kTag<T>, sums[at], sums[at + count]));
    }
  }
#endif
  hn::StoreU(AddHalves(kTag<T>, sums[0]), hn::FixedTag<T, kSquare<T>>(), totals);
}

template <class T>
struct DotBlocks {
  const T* rows[kDotRows];
  // A row's last vector ends where the row does, and drops the lanes that the one before has taken.
  int64_t last;
  hn::Mask<hn::ScalableTag<T>> taken;
  const T* ahead;
  int64_t ahead_step;

  template <int kUnits>
  HWY_INLINE void Block(Matrix<const T> weights, int64_t unit, T* totals, int64_t stride) {
    Vector<T> sums[kUnits][kDotRows];
    const T* const first = weights[unit];
#pragma GCC unroll 4
    for (int at = 0; at < kDotRows; ++at) {
      const auto values = hn::IfThenZeroElse(taken, hn::LoadU(kTag<T>, rows[at] + last));
#pragma GCC unroll 4
      for (int to = 0; to < kUnits; ++to) {
        sums[to][at] = hn::Mul(values, hn::LoadU(kTag<T>, first + to * weights.stride + last));
      }
    }
    for (int64_t inner = 0; inner < last; inner += kLanes<T>) {
#pragma GCC unroll 4
      for (int at = 0; at < kDotRows; ++at) {
        if (at * kLanes<T> * sizeof(T) % kAlignmentBytes == 0) {
          PrefetchLine(ahead);
          ahead += ahead_step;
        }
        const auto values = hn::LoadU(kTag<T>, rows[at] + inner);
#pragma GCC unroll 4
        for (int to = 0; to < kUnits; ++to) {
          const auto factors = hn::Load(kTag<T>, first + to * weights.stride + inner);
          sums[to][at] = hn::MulAdd(values, factors, sums[to][at]);
        }
      }
    }
#pragma GCC unroll 4
    for (int to = 0; to < kUnits; ++to) {
#pragma GCC unroll 4
      for (int at = 0; at < kDotRows; at += kSquare<T>) {
        StoreTotals(sums[to] + at, totals + (unit + to) * stride + at);
      }
    }
  }
};

template <class T>
void TransposedDots(Matrix<const T> left, Matrix<const T> right, Matrix<T> result, const T* next) {
  // Three units' sums and their operands fill the sixteen registers of AVX2.
  constexpr int kUnits = 3;
  const int64_t last = left.columns - kLanes<T>;
  // The blocks of units share the requests for memory, so that those go on all the time.
  const int64_t blocks = CeilDivide(right.rows, kUnits);
  DotBlocks<T> dots{.rows = {},
                    .last = last,
                    .taken = hn::FirstN(kTag<T>, RoundUp(last, kLanes<T>) - last),
                    .ahead = next,
                    .ahead_step = CeilDivide(kAlignmentBytes / sizeof(T), blocks)};
  for (int64_t row = 0; row < left.rows; row += kDotRows) {
    for (int at = 0; at < kDotRows; ++at) dots.rows[at] = left[std::min(row + at, left.rows - 1)];
    dots.ahead = next + row * left.columns;
    int64_t unit = 0;
    for (; unit + kUnits <= right.rows; unit += kUnits) {
      dots.template Block<kUnits>(right, unit, result.data + row, result.stride);
    }
    if (right.rows - unit == 2)
      dots.template Block<2>(right, unit, result.data + row, result.stride);
    if (right.rows - unit == 1)
      dots.template Block<1>(right, unit, result.data + row, result.stride);
  }
}

}  // namespace uat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
