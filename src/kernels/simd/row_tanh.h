// The tanh for one row. A batch has many rows in flight, so its Tanh is built for the fewest steps
// that give all the derivatives. One row waits for each layer, so these are built for the shortest
// wait for the value. That is as accurate, within 3 units in the last place, but may step back
// by one or two as z rises. The slope errs by up to a quarter of what rounding z would change it.
#pragma once

#include "kernels/simd/activations.h"

HWY_BEFORE_NAMESPACE();
namespace uat::HWY_NAMESPACE {

// (r·coth(r) - 1) / r² as a polynomial in r², interpolated at Chebyshev points for |r| <= ln(2)/4.
// Times r², the errors are 2e-9 and 1e-18.
constexpr std::array kCothTailFloat = {-2.213384944e-02, 3.333325114e-01};
constexpr std::array kCothTailDouble = {2.1186893424789604e-05, -0.00021163392373169798,
                                        0.0021164020222976736, -0.022222222221607347,
                                        0.33333333333333204};

// With |z| = r - n·ln(2)/2 and c = r·coth(r), exp(-2|z|) = 2^n·(c - r)/(c + r). That division
// merges with the one of tanh. It needs a fused multiply-add for r.
template <class T>
HWY_INLINE Jet<T> TanhByFraction(Vector<T> z) {
  const auto size = AtMost<T>(hn::Abs(z), kLogOfZero<T> / -2);
  const PowerOfTwo<T> power(size, -2 * std::numbers::log2e);
  const auto r = hn::MulAdd(power.Exponent(), Splat<T>(std::numbers::ln2 / 2), size);
  const auto square = hn::Mul(r, r);
  const auto tail =
      kIsFloat<T> ? Polynomial<T>(square, kCothTailFloat) : Polynomial<T>(square, kCothTailDouble);
  const auto c = hn::MulAdd(square, tail, Splat<T>(1));

  const auto p = power.Value();
  const auto above = hn::MulAdd(c, hn::Sub(Splat<T>(1), p), hn::MulAdd(r, p, r));
  const auto twice = hn::Add(p, p);
  const auto below = hn::MulAdd(twice, hn::Sub(c, r), above);
  const auto value = hn::Div(hn::CopySignToAbs(above, z), below);
  auto gap = hn::Div(hn::Mul(twice, hn::Sub(c, r)), below);  // 1 - |tanh z|
  if constexpr (!kIsFloat<T>) {
    // What a double lacks of ln(2) is nothing to the value, but n times it shows in the slope.
    constexpr double kRestOfLn2 = 2.3190468138462996e-17;
    gap = hn::Mul(gap, hn::NegMulAdd(power.Exponent(), Splat<T>(kRestOfLn2), Splat<T>(1)));
  }
  const auto slope = hn::Mul(gap, hn::Sub(Splat<T>(2), gap));
  return {value, slope, hn::Mul(hn::Mul(Splat<T>(-2), value), slope)};
}

#if HWY_TARGET == HWY_AVX3
// A vector of 16 floats is also a table that one instruction reads. So here tanh is a polynomial on
// each of 16 intervals of |z|, with no division. The intervals are the quarters of the octaves of
// |z| + kTanhOffset, whose bits give the column below.
constexpr double kTanhOffset = 0.625;
constexpr double kTanhIsOne = 9.125;

// The first row has each interval's origin. The others have a minimax polynomial in the distance
// from it, highest power first, which errs by less than a unit in the last place. Each coefficient
// was rounded before those of the higher powers were fitted.
alignas(kAlignmentBytes) constexpr float kTanhTable[7][16] = {
    {1.625F, 2.125F, 2.625F, 3.125F, 3.875F, 4.875F, 5.875F, 6.875F, 9.125F, 0.0F, 0.1875F, 0.3125F,
     0.5F, 0.75F, 1.0F, 1.25F},
    {0.001111063F, 0.004451379F, 0.002357044F, 9.7365427e-04F, 2.32457e-04F, 3.2520704e-05F,
     4.357017e-06F, 5.900459e-07F, 7.6987385e-07F, 0.12998612F, 0.09594714F, 0.041991107F,
     -0.02504373F, -0.063516304F, -0.046384312F, -0.019162115F},
    {-0.024829045F, -0.015024824F, -0.006444118F, -0.0025849969F, -6.023408e-04F, -8.155218e-05F,
     -1.31606375e-05F, -2.8046588e-06F, 3.2610315e-06F, 4.7278486e-04F, 0.10914607F, 0.15727751F,
     0.16382337F, 0.09940257F, 0.02880349F, -0.011967398F},
    {0.07517679F, 0.033900715F, 0.013415994F, 0.0050687627F, 0.0011443822F, 1.5516023e-04F,
     2.102464e-05F, 2.8454667e-06F, 5.002691e-06F, -0.33335564F, -0.28872707F, -0.21953435F,
     -0.09422833F, 0.041806277F, 0.103607185F, 0.10830827F},
    {-0.13301311F, -0.0539025F, -0.020555919F, -0.007658009F, -0.0017166109F, -2.3276807e-04F,
     -3.0983516e-05F, -3.93682e-06F, 3.0417993e-06F, 3.1194696e-07F, -0.17895201F, -0.27496925F,
     -0.3634296F, -0.37891567F, -0.31986248F, -0.23787734F},
    {0.14373423F, 0.055463355F, 0.020771503F, 0.0076920893F, 0.0017214868F, 2.3315994e-04F,
     3.15568e-05F, 4.270807e-06F, 7.2112266e-07F, 1.0F, 0.96565163F, 0.9083668F, 0.78644776F,
     0.5965858F, 0.41997433F, 0.28041488F},
    {0.92534626F, 0.97187275F, 0.98955977F, 0.9961465F, 0.99913883F, 0.9998834F, 0.9999842F,
     0.99999785F, 1.0F, 0.0F, 0.18533319F, 0.30270973F, 0.46211717F, 0.63514894F, 0.7615942F,
     0.84828365F}};

// From kTanhIsOne on, the column means nothing. Masks set those lanes aside, since a clamp would
// hold up the others.
HWY_INLINE Vector<float> TanhOfSize(Vector<float> size) {
  const hn::Mask512<float> in_table{
      _mm512_cmp_ps_mask(size.raw, Splat<float>(kTanhIsOne).raw, _CMP_NGE_UQ)};  // or NaN
  const hn::RebindToSigned<hn::ScalableTag<float>> bits;
  const auto octave_and_quarter = hn::ShiftRight<std::numeric_limits<float>::digits - 3>(
      hn::BitCast(bits, hn::Add(size, Splat<float>(kTanhOffset))));
  // The instruction reads the low four bits alone.
  const auto column = hn::IndicesFromVec(kTag<float>, octave_and_quarter);
  Vector<float> entries[std::size(kTanhTable)];
#pragma GCC unroll 7
  for (size_t row = 0; row < std::size(kTanhTable); ++row) {
    entries[row] = hn::TableLookupLanes(hn::Load(kTag<float>, kTanhTable[row]), column);
  }
  const auto [origin, c5, c4, c3, c2, c1, c0] = entries;
  const auto t = hn::IfThenElseZero(in_table, hn::Sub(size, origin));
  const auto square = hn::Mul(t, t);
  const auto high = hn::MulAdd(hn::MulAdd(c5, t, c4), square, hn::MulAdd(c3, t, c2));
  return hn::MulAdd(high, square, hn::MulAdd(c1, t, hn::IfThenElse(in_table, c0, Splat<float>(1))));
}

// 2^r for |r| <= 1/2, interpolated at Chebyshev points. The error is 2e-7.
constexpr std::array kPowerOfTwoFloat = {1.339097825e-03, 9.676148062e-03, 5.550356899e-02,
                                         2.402210531e-01, 6.931471881e-01, 1.0};

// With t = exp(-2|z|), the slope is t·(1 + |tanh z|)², which keeps its accuracy in the tails.
HWY_INLINE Jet<float> TanhByTable(Vector<float> z) {
  const auto unsigned_value = TanhOfSize(hn::Abs(z));
  const auto value = hn::Xor(unsigned_value, hn::Xor(z, hn::Abs(z)));  // with the sign of z

  constexpr double kToBaseTwo = -2 * std::numbers::log2e;
  const auto size = AtMost<float>(hn::Abs(z), kLogOfZero<float> / -2);
  const PowerOfTwo<float> power(size, kToBaseTwo);
  const auto r = hn::MulSub(size, Splat<float>(kToBaseTwo), power.Exponent());
  auto slope = hn::Mul(Polynomial<float>(r, kPowerOfTwoFloat), power.Value());
  slope = hn::MulAdd(slope, unsigned_value, slope);
  slope = hn::MulAdd(slope, unsigned_value, slope);
  return {value, slope, hn::Mul(hn::Mul(Splat<float>(-2), value), slope)};
}
#endif

// As Activated, for one row.
template <class T, Activation::Kind kKind>
HWY_INLINE Jet<T> RowActivated(Vector<T> z, Vector<T> constant) {
  if constexpr (kKind == Activation::kTanh && HWY_NATIVE_FMA) {
#if HWY_TARGET == HWY_AVX3
    if constexpr (kIsFloat<T>) return TanhByTable(z);
#endif
    return TanhByFraction<T>(z);
  } else {
    return Activated<T, kKind>(z, constant);
  }
}

}  // namespace uat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
