#include "io/c_activations.h"

#include <cmath>

#include "io/c_elementary.h"
#include "io/c_product.h"
#include "kernels/polynomials.h"

namespace uat {
namespace {

// (atanh(s) - s) / s³ as a polynomial in s², interpolated at Chebyshev points for s up to 1/3. The
// relative errors in atanh are 2e-8 and 8e-18.
constexpr std::array kAtanhTailFloat = {0.1342574901, 0.1411830990, 0.2000378032, 0.3333332017};
constexpr std::array kAtanhTailDouble = {
    0.08082022805971767, 0.04400369243072337, 0.06000536404795356, 0.06657072104827468,
    0.07692785032479312, 0.09090894718066429, 0.11111111358713932, 0.1428571428355438,
    0.20000000000007292, 0.3333333333333333};

// The bodies of up to three functions. The first reduces z, with a clamp at `limit`, and the others
// take its r and factor too. Where those two share statements, a compiler computes them once.
struct CActivation {
  std::string reduction;  // may be empty
  std::string value;
  std::string slope;
  CElementary calls{};
  double limit = 0;
};

std::string Returning(std::string_view start, std::string_view result) {
  return Join(start, "\n  return ", result, ";");
}

constexpr std::string_view kFractionOfZ = R"(
  const uat_$N_fraction t = uat_$N_exp(r, factor);)";

// With t = exp(-|z|), the sigmoid and its complement are t/(1 + t) and 1/(1 + t). Here and in tanh
// the sign is dealt with before the division, while the processor waits for the divisor.
constexpr std::string_view kSigmoidParts = R"(
  const uat_$N_fraction t = uat_$N_exp(r, factor);
  const $T sum = t.above + t.below;)";
constexpr std::string_view kSigmoidOfParts = "(uat_$N_by_sign(z, t.above, t.below) / sum)";
constexpr std::string_view kSigmoidSlopeOfParts = "(t.above * t.below / (sum * sum))";

// With t = exp(-2|z|), |tanh z| = (1 - t)/(1 + t) and the slope is 4t/(1 + t)².
constexpr std::string_view kTanhParts = R"(
  const uat_$N_fraction t = uat_$N_exp(r, factor);
  const $T sum = t.gap + 2 * t.above;)";
constexpr std::string_view kTanhOfParts =
    "uat_$N_from_bits(uat_$N_bits(t.gap) | (uat_$N_bits(z) & ~(~($U)0 >> 1))) / sum";

// max(z, 0) + log(1 + t), where log(1 + t) = 2 atanh(s) with s = t/(2 + t).
std::string SoftplusInC(const CText& text) {
  return Returning(
      Join(kFractionOfZ, "\n  const $T s = t.above / (t.above + 2 * t.below), q = s * s;",
           text.in_float() ? CPolynomial(text, "q", kAtanhTailFloat)
                           : CPolynomial(text, "q", kAtanhTailDouble)),
      "uat_$N_by_sign(z, 0, z) + 2 * (s + s * q * p)");
}

// z·Φ(z), from exp(-a²/2) with a = |z|. a² = high² + (a - high)(a + high), where high has so few
// bits that its square is exact.
CActivation GeluInC(const CText& text) {
  const int low_bits = text.in_float() ? 12 : 27;
  const std::string split = Join(R"(
  const $T a = uat_$N_at_most(fabs$f(z), limit);
  const $T high = uat_$N_from_bits(uat_$N_bits(a) >> )",
                                 low_bits, " << ", low_bits, ");");
  const std::string parts =
      Join(R"(
  const uat_$N_fraction decay = uat_$N_exp(r, factor);
  const $T bell = decay.above / decay.below, t = 4 / (4 + fabs$f(z)), s = t - 0.5$f;)",
           text.in_float() ? CPolynomial(text, "s", kNormalTailFloat)
                           : CPolynomial(text, "s", kNormalTailDouble),
           "\n  const $T tail = bell * (t * p), below = uat_$N_by_sign(z, tail, 1 - tail);");
  return {Returning(split, "uat_$N_decay(high * high / 2, (a - high) * (a + high) / 2)"),
          Returning(parts, "z * below"),
          Returning(parts, "below + z * (0.39894228040143268$f * bell)"),
          {.by_sign = true, .decay = true},
          std::sqrt(2 * LimitOfDecay(text))};
}

CActivation SineInC(const CText& text) {
  const auto tail = [&](std::span<const double> in_float, std::span<const double> in_double) {
    return "\n  const $T q = r * r;" +
           CPolynomial(text, "q", text.in_float() ? in_float : in_double);
  };
  return {Returning("", "uat_$N_angle(z, limit)"),
          Returning(tail(kSineTailFloat, kSineTailDouble), "factor * (r + r * q * p)"),
          Returning(tail(kCosineTailFloat, kCosineTailDouble), "factor * (1 + q * p)"),
          {.angle = true},
          kLargestRemainder};
}

CActivation ActivationInC(const CText& text, Activation::Kind kind) {
  const auto decaying = [&](std::string value, std::string slope) {
    return CActivation{Returning("", "uat_$N_decay(uat_$N_at_most(fabs$f(z), limit), 0)"),
                       std::move(value),
                       std::move(slope),
                       {.by_sign = true, .decay = true},
                       LimitOfDecay(text)};
  };
  switch (kind) {
    case Activation::kIdentity:
      break;
    case Activation::kSigmoid:
      return decaying(Returning(kSigmoidParts, kSigmoidOfParts),
                      Returning(kSigmoidParts, kSigmoidSlopeOfParts));
    case Activation::kTanh:
      return {Returning("", "uat_$N_decay(uat_$N_at_most(2 * fabs$f(z), limit), 0)"),
              Returning(kTanhParts, kTanhOfParts),
              Returning(kTanhParts, "4 * t.above * t.below / (sum * sum)"),
              {.decay = true},
              LimitOfDecay(text)};
    case Activation::kRelu:
      return {"", Returning("", "z < 0 ? 0 : z"), Returning("", "z > 0 ? 1.0$f : 0.0$f")};
    case Activation::kLeakyRelu:
      return {"",
              Returning("", "z * uat_$N_by_sign(z, constant, 1)"),
              Returning("", "z < 0 ? constant : 1"),
              {.by_sign = true}};
    case Activation::kElu:
      // 0 - z has its sign bit only where z > 0.
      return decaying(
          Returning(kFractionOfZ, "uat_$N_by_sign(z, -constant * (t.gap / t.below), z)"),
          Returning(kFractionOfZ, "uat_$N_by_sign(0 - z, 1, constant * (t.above / t.below))"));
    case Activation::kSoftplus:
      return decaying(SoftplusInC(text), Returning(kSigmoidParts, kSigmoidOfParts));
    case Activation::kSilu:
      return decaying(
          Returning(kSigmoidParts, Join("z * ", kSigmoidOfParts)),
          Returning(kSigmoidParts, Join(kSigmoidOfParts, " + z * ", kSigmoidSlopeOfParts)));
    case Activation::kGelu:
      return GeluInC(text);
    case Activation::kSin:
      return SineInC(text);
  }
  return {};
}

bool TakesConstant(Activation::Kind kind) {
  return kind == Activation::kLeakyRelu || kind == Activation::kElu;
}

// "uat_$N_elu", whatever the constant.
std::string FunctionOf(Activation::Kind kind) {
  const std::string text = ToText(Activation{kind});
  return "uat_$N_" + text.substr(0, text.find('('));
}

void DefineActivation(CText& text, Activation::Kind kind, bool with_slope) {
  const CActivation activation = ActivationInC(text, kind);
  const bool reduces = !activation.reduction.empty();
  if (reduces) {
    text.Add("\nUAT_INLINE uat_$N_reduced ", FunctionOf(kind), "_reduce($T z, $T limit) {",
             activation.reduction, "\n}\n");
  }
  const auto define = [&](std::string_view suffix, std::string_view body) {
    const bool reads_z = body.find('z') != std::string_view::npos;
    text.Add("\nUAT_INLINE $T ", FunctionOf(kind), suffix, "($T z",
             reduces ? ", $T r, $T factor" : "", TakesConstant(kind) ? ", $T constant" : "", ") {",
             reads_z ? "" : "\n  (void)z;", body, "\n}\n");
  };
  define("", activation.value);
  if (with_slope) define("_slope", activation.slope);
}

}  // namespace

void AddActivations(CText& text, const std::set<Activation::Kind>& kinds, bool with_slopes) {
  CElementary needed;
  for (const Activation::Kind kind : kinds) {
    const CElementary calls = ActivationInC(text, kind).calls;
    needed = {needed.by_sign || calls.by_sign, needed.decay || calls.decay,
              needed.angle || calls.angle};
  }
  AddElementaryFunctions(text, needed);
  for (const Activation::Kind kind : kinds) {
    if (kind != Activation::kIdentity) DefineActivation(text, kind, with_slopes);
  }
}

void AddActivationLoops(CText& text, Activation activation, int64_t count, std::string_view values,
                        std::string_view slopes) {
  const std::string function = FunctionOf(activation.kind);
  const std::string loop = VectorLoop(text, count);
  std::string arguments = "(z";
  text.Add("  {\n");
  if (const CActivation parts = ActivationInC(text, activation.kind); !parts.reduction.empty()) {
    text.Add("    const $T limit = uat_$N_hidden(", text.Literal(parts.limit), ");\n");
    text.Add("    UAT_ALIGNED $T r[", count, "], factor[", count, "];\n    ", loop,
             "{\n      const uat_$N_reduced z = ", function, "_reduce(", values,
             "[j], limit);\n      r[j] = z.r;\n      factor[j] = z.factor;\n    }\n");
    arguments += ", r[j], factor[j]";
  }
  if (TakesConstant(activation.kind)) arguments += ", " + text.Literal(activation.constant);
  text.Add("    ", loop, "{\n      const $T z = ", values, "[j];\n");
  if (!slopes.empty()) text.Add("      ", slopes, "[j] = ", function, "_slope", arguments, ");\n");
  text.Add("      ", values, "[j] = ", function, arguments, ");\n    }\n  }\n");
}

}  // namespace uat
