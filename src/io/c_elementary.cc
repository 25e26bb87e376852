#include "io/c_elementary.h"

namespace uat {
namespace {

constexpr std::string_view kBitsInC = R"(
/* The activations work on the bits of IEEE 754 numbers. Where double is short, export in float. */
typedef char uat_$N_has_ieee_754[sizeof($T) == sizeof($U) ? 1 : -1];

UAT_INLINE $U uat_$N_bits($T value) { UAT_REINTERPRET($T, $U, value); }
UAT_INLINE $T uat_$N_from_bits($U bits) { UAT_REINTERPRET($U, $T, bits); }
)";

constexpr std::string_view kBySignInC = R"(
/* One of two values, by the sign bit of z. */
UAT_INLINE $T uat_$N_by_sign($T z, $T negative, $T positive) {
  const $U mask = 0 - (uat_$N_bits(z) >> (8 * sizeof z - 1));
  return uat_$N_from_bits((uat_$N_bits(negative) & mask) | (uat_$N_bits(positive) & ~mask));
}
)";

constexpr std::string_view kReductionInC = R"(
/* The same value, hidden from the compiler, which would make a branch for a known limit. */
UAT_INLINE $T uat_$N_hidden($T value) {
  const volatile $T kept = value;
  return kept;
}

/* NaN stays. */
UAT_INLINE $T uat_$N_at_most($T a, $T limit) { return limit < a ? limit : a; }

/* A function of z is `factor` times the same function of the small number r. */
typedef struct { $T r, factor; } uat_$N_reduced;
)";

constexpr std::string_view kWholeInC = R"(
/* The whole number n, from the bits of rounder - n, in a way that fast-math cannot simplify. */
UAT_INLINE $T uat_$N_whole($U bits, $T rounder) {
  return fabs$f(rounder - uat_$N_from_bits(bits << 1 >> 1));
}
)";

constexpr std::string_view kDecayStartInC = R"(
/* exp(-a - rest) = 2^-n exp(r), for a small rest, and a from 0 to where 2^-n has the bits of 0. */
UAT_INLINE uat_$N_reduced uat_$N_decay($T a, $T rest) {
  uat_$N_reduced result;)";

// The rounder is 1.5 times the power of two from which all numbers are whole, plus the exponent's
// bias. Converting an integer is the quicker way to n, but only AVX-512 has that for doubles.
constexpr std::string_view kDecayInFloat = R"(
  const float rounder = 12583039.0f;
  const uint32_t bits = uat_$N_bits(rounder - a * 1.44269504f);
  const float n = (float)(int32_t)(uat_$N_bits(rounder) - bits);
  result.r = (n * 0.693145751953125f - a) + n * 1.42860682e-06f - rest;
  result.factor = uat_$N_from_bits(bits << 23);)";

constexpr std::string_view kDecayInDouble = R"(
  const double rounder = 6755399441056767.0;
  const uint64_t bits = uat_$N_bits(rounder - a * 1.4426950408889634);
  const double n = uat_$N_whole(bits, rounder);
  result.r = (n * 0.6931471803691238 - a) + n * 1.9082149292705877e-10 - rest;
  result.factor = uat_$N_from_bits(bits << 52);)";

constexpr std::string_view kFractionStartInC = R"(
  return result;
}

/* factor * exp(r) = above / below, by Pade's exp(r) = (even + odd) / (even - odd). The gap is
 * below - above, without cancellation. */
typedef struct { $T above, below, gap; } uat_$N_fraction;

UAT_INLINE uat_$N_fraction uat_$N_exp($T r, $T factor) {)";

constexpr std::string_view kPadeInFloat = R"(
  const float even = r * r + 10, odd = r * (even * 0.0833333333f + 4.16666667f);)";

constexpr std::string_view kPadeInDouble = R"(
  const double q = r * r, even = ((q + 840) * q + 75600) * q + 665280;
  const double odd = r * ((42 * q + 10080) * q + 332640);)";

constexpr std::string_view kFractionEndInC = R"(
  uat_$N_fraction result;
  result.above = (even + odd) * factor;
  result.below = even - odd;
  result.gap = even * (1 - factor) - odd * (1 + factor);
  return result;
}
)";

constexpr std::string_view kAngleStartInC = R"(
/* z = n pi + r, and the factor is (-1)^n. Only a z too large to have a phase is clamped. */
UAT_INLINE uat_$N_reduced uat_$N_angle($T z, $T limit) {
  uat_$N_reduced result;)";

constexpr std::string_view kAngleInFloat = R"(
  const float a = fabsf(z), rounder = 12582912.0f;
  const uint32_t bits = uat_$N_bits(rounder - a * 0.318309886f);
  const float n = uat_$N_whole(bits, rounder);
  const float r = a - n * 3.140625f - n * 0.000967502593994140625f - n * 1.50995803e-07f;)";

constexpr std::string_view kAngleInDouble = R"(
  const double a = fabs(z), rounder = 6755399441055744.0;
  const uint64_t bits = uat_$N_bits(rounder - a * 0.3183098861837907);
  const double n = uat_$N_whole(bits, rounder);
  const double r = a - n * 3.141592651605606 - n * 1.9841871479187034e-09 - n * 1.1442377452219664e-17;)";

constexpr std::string_view kAngleEndInC = R"(
  const $T size = uat_$N_at_most(fabs$f(r), limit);
  const $U sign = (uat_$N_bits(z) ^ uat_$N_bits(r)) & ~(~($U)0 >> 1);
  result.r = uat_$N_from_bits(uat_$N_bits(size) | sign);
  result.factor = uat_$N_from_bits(uat_$N_bits(1) | bits << (8 * sizeof z - 1));
  return result;
}
)";

}  // namespace

void AddElementaryFunctions(CText& text, CElementary needed) {
  if (needed.by_sign || needed.decay || needed.angle) text.Add(kBitsInC);
  if (needed.by_sign) text.Add(kBySignInC);
  if (needed.decay || needed.angle) text.Add(kReductionInC);
  if ((needed.decay && !text.in_float()) || needed.angle) text.Add(kWholeInC);
  if (needed.decay) {
    text.Add(kDecayStartInC, text.in_float() ? kDecayInFloat : kDecayInDouble, kFractionStartInC,
             text.in_float() ? kPadeInFloat : kPadeInDouble, kFractionEndInC);
  }
  if (needed.angle) {
    text.Add(kAngleStartInC, text.in_float() ? kAngleInFloat : kAngleInDouble, kAngleEndInC);
  }
}

// It is (bias - 1/4)·ln(2), so that n is the exponent's bias.
double LimitOfDecay(const CText& text) { return text.in_float() ? 87.8564 : 708.916; }

std::string CPolynomial(const CText& text, std::string_view variable,
                        std::span<const double> coefficients) {
  std::string statements = Join("\n  $T p = ", text.Literal(coefficients.front()), ";");
  for (const double coefficient : coefficients.subspan(1)) {
    statements += Join("\n  p = p * ", variable, coefficient < 0 ? " - " : " + ",
                       text.Literal(coefficient < 0 ? -coefficient : coefficient), ";");
  }
  return statements;
}

}  // namespace uat
