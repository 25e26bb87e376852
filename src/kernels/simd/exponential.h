// Vectors, and the exponential that the activations are built on.
//
// Highway's Exp turns NaN into 0 and does not clamp. Here NaN stays NaN, the ends are exact, and no
// finite argument raises an overflow, invalid or divide exception.
#pragma once

#include <hwy/highway.h>

#include <array>
#include <cstdint>
#include <limits>
#include <numbers>
#include <type_traits>

// The activations for one row differ a little from those for batches, so they have other names.
#if defined(UAT_ROW_KERNELS)
#define UAT_KERNEL_SET for_one_row
#else
#define UAT_KERNEL_SET for_batches
#endif

HWY_BEFORE_NAMESPACE();
namespace uat::HWY_NAMESPACE {
inline namespace UAT_KERNEL_SET {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
constexpr hn::ScalableTag<T> kTag{};
template <class T>
using Vector = hn::Vec<hn::ScalableTag<T>>;
template <class T>
constexpr int64_t kLanes = hn::MaxLanes(hn::ScalableTag<T>());
template <class T>
constexpr bool kIsFloat = std::is_same_v<T, float>;

template <class T>
HWY_INLINE Vector<T> Splat(double value) {
  return hn::Set(kTag<T>, static_cast<T>(value));
}

// Clamps that keep NaN. On x86, min and max give their second operand if either is NaN.
constexpr bool kMinKeepsSecond = HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2;

template <class T>
HWY_INLINE Vector<T> AtMost(Vector<T> value, double limit) {
  const auto most = Splat<T>(limit);
  return kMinKeepsSecond ? hn::Min(most, value) : hn::IfThenElse(hn::Gt(value, most), most, value);
}

template <class T>
HWY_INLINE Vector<T> AtLeast(Vector<T> value, double limit) {
  const auto least = Splat<T>(limit);
  return kMinKeepsSecond ? hn::Max(least, value)
                         : hn::IfThenElse(hn::Lt(value, least), least, value);
}

// The highest power comes first. A long one takes its terms in pairs, by Horner's rule in x², which
// halves the wait for the result.
template <class T, size_t kCount>
HWY_INLINE Vector<T> Polynomial(Vector<T> x, const std::array<double, kCount>& coefficients) {
  constexpr size_t kStep = kCount > 4 ? 2 : 1;
  const auto power = kStep == 2 ? hn::Mul(x, x) : x;
  const auto term = [&](size_t last) HWY_ATTR {
    const auto low = Splat<T>(coefficients[last]);
    return kStep == 2 && last > 0 ? hn::MulAdd(Splat<T>(coefficients[last - 1]), x, low) : low;
  };
  constexpr size_t kFirst = (kCount - 1) % kStep;
  auto sum = term(kFirst);
#pragma GCC unroll 32
  for (size_t last = kFirst + kStep; last < kCount; last += kStep) {
    sum = hn::MulAdd(sum, power, term(last));
  }
  return sum;
}

// (exp(r) - 1 - r) / r² for |r| <= ln(2)/2, interpolated at Chebyshev points. Times r², the errors
// are 8e-9 and 1e-17.
constexpr std::array kExpTailFloat = {1.392625083e-03, 8.363232884e-03, 4.166655421e-02,
                                      1.666657667e-01, 0.5};
constexpr std::array kExpTailDouble = {
    2.5100472505694996e-08, 2.7620201591031547e-07, 2.7557268276905696e-06, 2.4801521057868204e-05,
    1.9841269863171557e-04, 1.3888888917367081e-03, 8.333333333330039e-03,  4.1666666666623824e-02,
    0.16666666666666669,    0.5000000000000001};

// Powers of two from kZeroExponent down count as zero. For one row, that lies 2^19 above the
// subnormal numbers, so that a saturated unit's value times any but the smallest weights is none of
// those. Batches run in modes that flush them, and need no such headroom.
#if defined(UAT_ROW_KERNELS)
constexpr int kHeadroomBits = 19;
#else
constexpr int kHeadroomBits = 0;
#endif
template <class T>
constexpr int kZeroExponent = std::numeric_limits<T>::min_exponent - 2 + kHeadroomBits;
// The quarter keeps the exponent from going lower when one row runs in a host that rounds down.
template <class T>
constexpr double kLogOfZero = (kZeroExponent<T> + 0.25) * std::numbers::ln2;

// 2^n, for the whole number n that is nearest to x·factor, from kZeroExponent to 0.
template <class T>
class PowerOfTwo {
 public:
  HWY_INLINE PowerOfTwo(Vector<T> x, double factor)
      : shifted_(hn::MulAdd(x, Splat<T>(factor), Splat<T>(kRounder))) {}

  HWY_INLINE Vector<T> Exponent() const { return hn::Sub(shifted_, Splat<T>(kRounder)); }
  HWY_INLINE Vector<T> Value() const {
    const hn::RebindToUnsigned<hn::ScalableTag<T>> bits;
    const auto lowered =
        hn::BitCast(kTag<T>, hn::ShiftLeft<kFractionBits>(hn::BitCast(bits, shifted_)));
    return kHeadroomBits == 0 ? lowered : hn::Mul(lowered, Splat<T>(1 << kHeadroomBits));
  }

 private:
  // Adding this rounds to a whole number, and leaves n - kZeroExponent in the low bits.
  static constexpr int kFractionBits = std::numeric_limits<T>::digits - 1;
  static constexpr double kRounder = 1.5 * (uint64_t{1} << kFractionBits) - kZeroExponent<T>;

  Vector<T> shifted_;
};

template <class T>
struct Fraction {
  Vector<T> numerator;
  Vector<T> denominator;
};

// exp(x) = 2^n·exp(r), with x = n·ln(2) + r, for x from kLogOfZero to 0.
template <class T>
class Exponential {
 public:
  HWY_INLINE explicit Exponential(Vector<T> x) {
    const PowerOfTwo<T> power(x, std::numbers::log2e);
    const auto n = power.Exponent();
    power_ = power.Value();

    // The first part of ln(2) has so few bits that its product with n is exact.
    constexpr double kLn2High = kIsFloat<T> ? 0x1.62e4p-1 : 0x1.62e42feep-1;
    constexpr double kLn2Low = kIsFloat<T> ? 1.428606820309417e-06 : 1.9082149292705877e-10;
    r_ = hn::NegMulAdd(n, Splat<T>(kLn2Low), hn::NegMulAdd(n, Splat<T>(kLn2High), x));
  }

  HWY_INLINE Vector<T> Value() const {
    return hn::Mul(hn::Add(ExpOfRMinusOne(), Splat<T>(1)), power_);
  }
  // Accurate near x = 0.
  HWY_INLINE Vector<T> MinusOne() const {
    return hn::MulAdd(ExpOfRMinusOne(), power_, hn::Sub(power_, Splat<T>(1)));
  }

  // For a caller that divides anyway, which is cheaper than the polynomial: Padé's
  // exp(r) = (even + r·odd) / (even - r·odd), of degree 3 or 6, with errors of 6e-9 and 2e-19.
  HWY_INLINE Fraction<T> AsFraction() const {
    Vector<T> even, odd;
    if constexpr (kIsFloat<T>) {
      even = hn::MulAdd(r_, r_, Splat<T>(10));
      odd = hn::MulAdd(even, Splat<T>(1.0 / 12), Splat<T>(25.0 / 6));
    } else {
      const auto square = hn::Mul(r_, r_);
      even = Polynomial<T>(square, std::array{1.0, 840.0, 75600.0, 665280.0});
      odd = Polynomial<T>(square, std::array{42.0, 10080.0, 332640.0});
    }
    return {hn::Mul(hn::MulAdd(r_, odd, even), power_), hn::NegMulAdd(r_, odd, even)};
  }

 private:
  HWY_INLINE Vector<T> ExpOfRMinusOne() const {
    const auto tail =
        kIsFloat<T> ? Polynomial<T>(r_, kExpTailFloat) : Polynomial<T>(r_, kExpTailDouble);
    return hn::MulAdd(hn::Mul(r_, r_), tail, r_);
  }

  Vector<T> power_;
  Vector<T> r_;
};

// For x <= 0.
template <class T>
HWY_INLINE Exponential<T> Decay(Vector<T> x) {
  return Exponential<T>(AtLeast<T>(x, kLogOfZero<T>));
}

template <class T>
HWY_INLINE Vector<T> MinusAbs(Vector<T> x) {
  return hn::Or(x, hn::SignBit(kTag<T>));
}

}  // namespace UAT_KERNEL_SET
}  // namespace uat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
