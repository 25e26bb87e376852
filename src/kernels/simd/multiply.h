// Matrix products that are too small or too thin to pay for a GEMM call, and all those of the
// run-time library. A block of the result stays in registers while the factors pass, unpacked.
#pragma once

#include "kernels/blas.h"
#include "kernels/simd/exponential.h"

HWY_BEFORE_NAMESPACE();
namespace uat::HWY_NAMESPACE {

// The left factor's entry (row, inner) is at left[row·row_step + inner·inner_step].
template <class T>
struct Product {
  const T* left;
  int64_t row_step;
  int64_t inner_step;
  Matrix<const T> right;
  Matrix<T> result;
  Update update;

  template <int kRows, int kVectors>
  HWY_INLINE void Block(int64_t row, int64_t column) const {
    Vector<T> sums[kRows][kVectors];
#pragma GCC unroll 12
    for (int sum = 0; sum < kRows * kVectors; ++sum)
      sums[sum / kVectors][sum % kVectors] = Splat<T>(0);
    const T* factors = left + row * row_step;
    const T* vectors = right.data + column;
    for (int64_t inner = 0; inner < right.rows; ++inner) {
#pragma GCC unroll 6
      for (int at = 0; at < kRows; ++at) {
        const auto factor = hn::Set(kTag<T>, factors[at * row_step]);
#pragma GCC unroll 4
        for (int part = 0; part < kVectors; ++part) {
          const auto values = hn::Load(kTag<T>, vectors + part * kLanes<T>);
          sums[at][part] = hn::MulAdd(factor, values, sums[at][part]);
        }
      }
      factors += inner_step;
      vectors += right.stride;
    }
    if (update == Update::kAdd) {
#pragma GCC unroll 12
      for (int index = 0; index < kRows * kVectors; ++index) {
        Vector<T>& sum = sums[index / kVectors][index % kVectors];
        sum = hn::Add(sum, hn::Load(kTag<T>, Place<kVectors>(row, column, index)));
      }
    }
#pragma GCC unroll 12
    for (int index = 0; index < kRows * kVectors; ++index) {
      hn::Store(sums[index / kVectors][index % kVectors], kTag<T>,
                Place<kVectors>(row, column, index));
    }
  }

  template <int kVectors>
  HWY_INLINE T* Place(int64_t row, int64_t column, int index) const {
    return result[row + index / kVectors] + column + index % kVectors * kLanes<T>;
  }

  // Out of line, each loop keeps its few addresses in registers.
  template <int kRows, int kVectors>
  HWY_NOINLINE void Panel(int64_t first, int64_t end, int64_t column) const {
    const Product product = *this;  // which the stores cannot change
    for (int64_t row = first; row < end; row += kRows) product.Block<kRows, kVectors>(row, column);
  }

  // Covers the rows from `first` to `end` with panels of kVectors, and then with narrower ones.
  template <int kRows, int kVectors>
  HWY_INLINE void Panels(int64_t first, int64_t end, int64_t column) const {
    for (; column + (kVectors - 1) * kLanes<T> < result.columns; column += kVectors * kLanes<T>) {
      Panel<kRows, kVectors>(first, end, column);
    }
    if constexpr (kVectors > 1) Panels<kRows, kVectors / 2>(first, end, column);
  }

  // Covers what it can from `first` on with blocks of kRows, and gives the next row.
  template <int kRows, int kVectors>
  HWY_INLINE int64_t Cover(int64_t first) const {
    const int64_t end = first + (result.rows - first) / kRows * kRows;
    if (end > first) Panels<kRows, kVectors>(first, end, 0);
    return end;
  }
};

// Six rows by two vectors hide the latency of the multiply-adds, and with their operands fill the
// sixteen registers of AVX2. The last few rows take wider blocks, to have enough sums in flight.
template <class T>
HWY_NOINLINE void Multiply(Factor<T> left, Matrix<const T> right, Matrix<T> result, Update update) {
  const int64_t stride = left.stored.stride;
  const Product<T> product{left.stored.data,
                           left.transposed ? 1 : stride,
                           left.transposed ? stride : 1,
                           right,
                           result,
                           update};
  int64_t row = 0;
  if constexpr (kLanes < T >> 1) row = product.template Cover<6, 2>(row);
  row = product.template Cover<2, 4>(row);
  product.template Cover<1, 4>(row);
}

}  // namespace uat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
