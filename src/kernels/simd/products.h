// Dot products and outer products, for layers that are too thin to pay for a GEMM call.
#pragma once

#include "kernels/blas.h"
#include "kernels/simd/exponential.h"

HWY_BEFORE_NAMESPACE();
namespace uat::HWY_NAMESPACE {

template <class T>
HWY_INLINE T Total(Vector<T> sums) {
  return hn::GetLane(hn::SumOfLanes(kTag<T>, sums));
}

template <class T>
HWY_INLINE Vector<T> AddNeighbours([[maybe_unused]] Vector<T> low, Vector<T> high) {
#if HWY_TARGET == HWY_SCALAR
  return high;  // one lane has no neighbours, so this is never called
#else
  return hn::Add(hn::ConcatEven(kTag<T>, high, low), hn::ConcatOdd(kTag<T>, high, low));
#endif
}

// The dot products of kRows rows with one padded vector, each spread over 1/kRows of the lanes.
// Adding the neighbouring lanes of two vectors at once takes fewer steps than totalling each.
template <class T, int kRows>
HWY_INLINE Vector<T> DotLanes(Matrix<const T> left, int64_t row, const T* right) {
  if constexpr (kRows > 4) {
    return AddNeighbours<T>(DotLanes<T, kRows / 2>(left, row, right),
                            DotLanes<T, kRows / 2>(left, row + kRows / 2, right));
  } else {
    Vector<T> sums[kRows];
#pragma GCC unroll 4
    for (int at = 0; at < kRows; ++at) {
      sums[at] = hn::Mul(hn::Load(kTag<T>, left[row + at]), hn::Load(kTag<T>, right));
    }
    for (int64_t inner = kLanes<T>; inner < left.columns; inner += kLanes<T>) {
      const auto weights = hn::Load(kTag<T>, right + inner);
#pragma GCC unroll 4
      for (int at = 0; at < kRows; ++at) {
        sums[at] = hn::MulAdd(hn::Load(kTag<T>, left[row + at] + inner), weights, sums[at]);
      }
    }
    if constexpr (kRows > 1) sums[0] = AddNeighbours<T>(sums[0], sums[1]);
    if constexpr (kRows > 2)
      sums[0] = AddNeighbours<T>(sums[0], AddNeighbours<T>(sums[2], sums[3]));
    return sums[0];
  }
}

template <class T>
HWY_INLINE T Dot(const T* left, const T* right, int64_t size) {
  return Total<T>(DotLanes<T, 1>({left, 1, size}, 0, right));
}

template <class T>
void Dots(Matrix<const T> left, Matrix<const T> right, const T* bias, Matrix<T> result) {
  for (int64_t column = 0; column < right.rows; ++column) {
    const T offset = bias != nullptr ? bias[column] : 0;
    int64_t row = 0;
    for (; row + kLanes<T> <= left.rows; row += kLanes<T>) {
      const auto dots =
          hn::Add(DotLanes<T, kLanes<T>>(left, row, right[column]), hn::Set(kTag<T>, offset));
      if (result.stride == 1) {
        hn::StoreU(dots, kTag<T>, result[row]);
        continue;
      }
      alignas(kAlignmentBytes) T lanes[kLanes<T>];
      hn::Store(dots, kTag<T>, lanes);
      for (int at = 0; at < kLanes<T>; ++at) result[row + at][column] = lanes[at];
    }
    for (; row < left.rows; ++row)
      result[row][column] = Dot(left[row], right[column], left.columns) + offset;
  }
}

template <class T>
void RowDots(Matrix<const T> left, const T* const* starts, int64_t stride, Matrix<T> result) {
  for (int64_t column = 0; column < result.columns; ++column) {
    for (int64_t row = 0; row < left.rows; ++row) {
      const T* const right = starts[row];
      result[row][column] = Dot(left[row], right + column * stride, left.columns) +
                            right[result.columns * stride + column];
    }
  }
}

template <class T>
void Outer(Matrix<const T> left, Matrix<const T> right, Matrix<T> products, Update update) {
  const int64_t width = right.columns;
  for (int64_t row = 0; row < left.rows; ++row) {
    const T* const values = right[row];
    T* product = products[row];
    for (int64_t index = 0; index < left.columns; ++index, product += width) {
      const T factor = left[row][index];
      int64_t column = 0;
      for (; column + kLanes<T> <= width; column += kLanes<T>) {
        const auto old =
            update == Update::kAdd ? hn::LoadU(kTag<T>, product + column) : Splat<T>(0);
        hn::StoreU(hn::MulAdd(hn::Set(kTag<T>, factor), hn::LoadU(kTag<T>, values + column), old),
                   kTag<T>, product + column);
      }
      // Bounding the count keeps the compiler from vectorising this remainder again.
      for (int lane = 1; lane < kLanes<T> && column < width; ++lane, ++column) {
        product[column] = factor * values[column] + (update == Update::kAdd ? product[column] : 0);
      }
    }
  }
}

}  // namespace uat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
