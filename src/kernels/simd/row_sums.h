// The products of one row with a matrix, in registers.
#pragma once

#include "kernels/simd/products.h"
#include "kernels/simd/transposed_dots.h"

HWY_BEFORE_NAMESPACE();
namespace uat::HWY_NAMESPACE {

constexpr bool kHasVectors = HWY_TARGET != HWY_SCALAR;

template <class T, int kVectors>
HWY_INLINE void LoadAll(const T* from, Vector<T> (&vectors)[kVectors]) {
#pragma GCC unroll 8
  for (int at = 0; at < kVectors; ++at) vectors[at] = hn::Load(kTag<T>, from + at * kLanes<T>);
}

template <class T, int kVectors>
HWY_INLINE void StoreAll(const Vector<T> (&vectors)[kVectors], T* to) {
#pragma GCC unroll 8
  for (int at = 0; at < kVectors; ++at) hn::Store(vectors[at], kTag<T>, to + at * kLanes<T>);
}

template <class T, int kVectors>
HWY_INLINE void ZeroAll(Vector<T> (&vectors)[kVectors]) {
#pragma GCC unroll 8
  for (int at = 0; at < kVectors; ++at) vectors[at] = Splat<T>(0);
}

template <class T, int kVectors>
HWY_INLINE void MultiplyAll(const T* factors, Vector<T> (&vectors)[kVectors]) {
#pragma GCC unroll 8
  for (int at = 0; at < kVectors; ++at) {
    vectors[at] = hn::Mul(vectors[at], hn::Load(kTag<T>, factors + at * kLanes<T>));
  }
}

template <class T, int kVectors>
HWY_INLINE void AddRow(Vector<T> factor, const T* row, Vector<T> (&sums)[kVectors]) {
#pragma GCC unroll 8
  for (int at = 0; at < kVectors; ++at) {
    sums[at] = hn::MulAdd(factor, hn::Load(kTag<T>, row + at * kLanes<T>), sums[at]);
  }
}

// A layer's inputs, each in all the lanes.
template <class T>
struct PlainInputs {
  const T* x;
  HWY_INLINE Vector<T> operator[](int64_t index) const { return hn::Set(kTag<T>, x[index]); }
  HWY_INLINE void Skip(int64_t count) { x += count; }
};

template <class T>
struct ShiftedInputs {
  const T* x;
  const T* shifts;
  HWY_INLINE Vector<T> operator[](int64_t index) const {
    return hn::Sub(hn::Set(kTag<T>, x[index]), hn::Set(kTag<T>, shifts[index]));
  }
  HWY_INLINE void Skip(int64_t count) {
    x += count;
    shifts += count;
  }
};

// sums += Σ inputs[i]·(kVectors vectors of row i), over `count` rows from `row` on. The terms take
// turns at kChains sets of sums, since each multiply-add waits for the one before it in its chain.
template <int kChains, class T, int kVectors>
HWY_INLINE void AddRows(auto inputs, int64_t count, const T* row, int64_t stride,
                        Vector<T> (&sums)[kVectors]) {
  const T* const end = inputs.x + count;
  Vector<T> second[kVectors], third[kVectors], fourth[kVectors];
  ZeroAll<T>(second);
  ZeroAll<T>(third);
  ZeroAll<T>(fourth);
  if (kChains >= 2 && (count & 1) != 0) {
    AddRow(inputs[0], row, second);
    inputs.Skip(1);
    row += stride;
  }
  if (kChains == 4 && (count & 2) != 0) {
    AddRow(inputs[0], row, third);
    AddRow(inputs[1], row + stride, fourth);
    inputs.Skip(2);
    row += 2 * stride;
  }
  for (; inputs.x != end; inputs.Skip(kChains), row += kChains * stride) {
    AddRow(inputs[0], row, sums);
    if constexpr (kChains >= 2) AddRow(inputs[1], row + stride, second);
    if constexpr (kChains == 4) AddRow(inputs[2], row + 2 * stride, third);
    if constexpr (kChains == 4) AddRow(inputs[3], row + 3 * stride, fourth);
  }
#pragma GCC unroll 8
  for (int at = 0; at < kVectors; ++at) {
    if constexpr (kChains >= 2) sums[at] = hn::Add(sums[at], second[at]);
    if constexpr (kChains == 4) sums[at] = hn::Add(sums[at], hn::Add(third[at], fourth[at]));
  }
}

// Eight sums in flight hide the latency of a multiply-add, and fit every target's registers.
constexpr int ChainsFor(int vectors) { return vectors <= 2 ? 4 : vectors <= 4 ? 2 : 1; }

// The same for a first layer, which has few inputs as a rule. Up to three end as soon in one chain,
// and need no loop.
template <class T, int kVectors>
HWY_INLINE void AddFewRows(auto inputs, int64_t count, const T* row, int64_t stride,
                           Vector<T> (&sums)[kVectors]) {
  if (kVectors > 2 || HWY_UNLIKELY(count > 3)) return AddRows<2>(inputs, count, row, stride, sums);
  AddRow(inputs[0], row, sums);
  if (HWY_LIKELY(count > 1)) AddRow(inputs[1], row + stride, sums);
  if (count > 2) AddRow(inputs[2], row + 2 * stride, sums);
}

// A dot product before its lanes are added up.
template <class T, int kVectors>
HWY_INLINE Vector<T> LaneProducts(const Vector<T> (&left)[kVectors], const T* right) {
  auto sum = hn::Mul(left[0], hn::Load(kTag<T>, right));
#pragma GCC unroll 8
  for (int at = 1; at < kVectors; ++at) {
    sum = hn::MulAdd(left[at], hn::Load(kTag<T>, right + at * kLanes<T>), sum);
  }
  return sum;
}

// Shuffles are quickest within 16 bytes, so totals are taken that many at a time.
template <class T>
constexpr int kTotalsAtOnce = kSquare<T>;
template <class T>
constexpr hn::FixedTag<T, kTotalsAtOnce<T>> kTotalsTag{};

#if HWY_TARGET == HWY_SCALAR
template <class T>
HWY_INLINE Vector<T> TotalOfEach(const Vector<T> (&sums)[1]) {
  return sums[0];
}

template <class T>
HWY_INLINE T TotalOf(Vector<T> sums) {
  return hn::GetLane(sums);
}
#else
// Highway's SumOfLanes would go on to spread the total over a whole vector.
template <class T>
HWY_INLINE T TotalOf(Vector<T> sums) {
  return hn::GetLane(hn::SumOfLanes(kTotalsTag<T>, AddHalves(kTag<T>, sums)));
}

// Halves the lanes of two vectors by adding them in pairs, and interleaves what is left.
template <class T>
HWY_INLINE Vector<T> AddPairs(Vector<T> even, Vector<T> odd) {
  return hn::Add(hn::InterleaveLower(kTag<T>, even, odd), hn::InterleaveUpper(kTag<T>, even, odd));
}

// The total of each vector's lanes. Adding them up together takes half the steps.
template <class T>
HWY_INLINE auto TotalOfEach(const Vector<T> (&sums)[kTotalsAtOnce<T>]) {
  if constexpr (kIsFloat<T>) {
    return AddHalves(kTag<T>,
                     AddPairs<T>(AddPairs<T>(sums[0], sums[2]), AddPairs<T>(sums[1], sums[3])));
  } else {
    return AddHalves(kTag<T>, AddPairs<T>(sums[0], sums[1]));
  }
}
#endif

}  // namespace uat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
