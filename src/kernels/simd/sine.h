// The sine and cosine, from one reduction by π (Cody and Waite, 1980) and one polynomial each.
//
// Both are good to 4e-16 for |z| up to 1e8 in double, and to 2e-7 up to 1e4 in float, and the sine
// keeps its relative accuracy near zero. Further out they may be off by as much as rounding z would
// move them, but they stay bounded. No finite argument raises an overflow, invalid or divide
// exception, and an infinite one gives NaN.
#pragma once

#include "kernels/polynomials.h"
#include "kernels/simd/exponential.h"

HWY_BEFORE_NAMESPACE();
namespace uat::HWY_NAMESPACE {
inline namespace UAT_KERNEL_SET {

// Parts that add up to π. A fused multiply-add takes a whole product. Without one, all parts but
// the last have so few bits that their products with n are exact.
template <class T>
constexpr auto PartsOfPi() {
  if constexpr (HWY_NATIVE_FMA) {
    return kIsFloat<T> ? std::array{0x1.921fb6p+1, -0x1.777a5cp-24}
                       : std::array{0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53};
  } else {
    return kIsFloat<T> ? std::array{0x1.92p+1, 0x1.fb4p-11, 0x1.4442d2p-23}
                       : std::array{0x1.921fb54p+1, 0x1.10b461p-29, 0x1.a62633145c06ep-57};
  }
}

// With z = n·π + r, sin(z) = (-1)^n·sin(r) and cos(z) = (-1)^n·cos(r).
template <class T>
class Angle {
 public:
  HWY_INLINE explicit Angle(Vector<T> z) {
    // Round takes the nearest even when one row runs in a host that rounds down.
    const auto n = hn::Round(hn::Mul(z, Splat<T>(std::numbers::inv_pi)));
    // Adding this leaves the parity of n in the lowest bit.
    const auto aligner = Splat<T>(1.5 * (uint64_t{1} << (std::numeric_limits<T>::digits - 1)));
    const hn::RebindToUnsigned<hn::ScalableTag<T>> bits;
    sign_ = hn::BitCast(kTag<T>,
                        hn::ShiftLeft<8 * sizeof(T) - 1>(hn::BitCast(bits, hn::Add(n, aligner))));

    constexpr std::array kParts = PartsOfPi<T>();
#pragma GCC unroll 3
    for (size_t part = 0; part < kParts.size(); ++part) {
      z = hn::NegMulAdd(n, Splat<T>(kParts[part]), z);
    }
    // Only a z so large that its neighbours are a good part of a period away is clamped.
    r_ = AtLeast<T>(AtMost<T>(z, kLargestRemainder), -kLargestRemainder);
    square_ = hn::Mul(r_, r_);
  }

  HWY_INLINE Vector<T> Sine() const {
    const auto tail = kIsFloat<T> ? Polynomial<T>(square_, kSineTailFloat)
                                  : Polynomial<T>(square_, kSineTailDouble);
    const auto r = hn::Xor(r_, sign_);
    return hn::MulAdd(hn::Mul(r, square_), tail, r);
  }

  HWY_INLINE Vector<T> Cosine() const {
    const auto tail = kIsFloat<T> ? Polynomial<T>(square_, kCosineTailFloat)
                                  : Polynomial<T>(square_, kCosineTailDouble);
    return hn::Xor(hn::MulAdd(square_, tail, Splat<T>(1)), sign_);
  }

 private:
  Vector<T> sign_;  // the sign bit of (-1)^n
  Vector<T> r_;
  Vector<T> square_;
};

}  // namespace UAT_KERNEL_SET
}  // namespace uat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
