// The coefficients that the SIMD activations share with exported C. The highest power comes first.
#pragma once

#include <array>

namespace uat {

// The normal tail is Φ(-a) = exp(-a²/2)·t·g(t - 1/2), with t = 4/(4 + a). These interpolate g at
// Chebyshev points, for a up to 15 and 40, with errors of 3e-9 and 2e-17.
inline constexpr std::array kNormalTailFloat = {
    1.607147336e-02, 1.209577724e-02, -5.014021401e-02, -5.633556518e-02, 6.020321935e-02,
    2.416247421e-01, 3.730466135e-01, 3.871366831e-01,  3.039482971e-01,  1.888212846e-01};
inline constexpr std::array kNormalTailDouble = {
    -0.00112056284022397,  0.0030481962463279402, -0.0009636281062541592, -0.004917704483261249,
    0.0046991918800300255, 0.004339855250828647,  -0.008279321415391304,  -0.002569713986566023,
    0.012112185769511088,  0.000733664624879994,  -0.01799302288781503,   -0.000488546148324129,
    0.02958009536259265,   0.008534038968932539,  -0.05218618883857566,   -0.0556750779854948,
    0.060321511701963294,  0.2415862995654664,    0.3730437159195738,     0.3871374007422045,
    0.30394832098594543,   0.18882128260393788};

// A little over π/2, since z/π is rounded before the nearest whole number is chosen.
constexpr double kLargestRemainder = 1.6;

// (sin(r) - r) / r³ and (cos(r) - 1) / r² as polynomials in r², interpolated at Chebyshev points up
// to kLargestRemainder. The errors are 3e-8 and 2e-18 in the sine, and 1e-9 and 2e-17 in the
// cosine.
inline constexpr std::array kSineTailFloat = {2.630318082e-06, -1.982134379e-04, 8.333231596e-03,
                                              -1.666666585e-01};
inline constexpr std::array kSineTailDouble = {
    2.72848526429958e-15,  -7.643728492315687e-13,  1.605896959588758e-10, -2.5052107495717588e-08,
    2.755731921819272e-06, -0.00019841269841251312, 0.00833333333333331,   -0.16666666666666666};
inline constexpr std::array kCosineTailFloat = {-2.625131239e-07, 2.477254620e-05, -1.388862424e-03,
                                                4.166665821e-02, -0.5};
inline constexpr std::array kCosineTailDouble = {
    4.6220697732871495e-14, -1.1464231827944265e-11, 2.087661624946806e-09, -2.7557317537571714e-07,
    2.4801587290607644e-05, -0.0013888888888853772,  0.04166666666666624,   -0.5};

}  // namespace uat
