// Each activation with its first two derivatives, to a few units in the last place, tails included.
// Callers inline these, so what they do not use costs nothing. Derivatives at a kink follow JAX.
#pragma once

#include "base/activation.h"
#include "kernels/polynomials.h"
#include "kernels/simd/exponential.h"
#include "kernels/simd/sine.h"

#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace uat::HWY_NAMESPACE {
inline namespace UAT_KERNEL_SET {

// Copies of the activations are most of the kernels' code, so the run-time library makes fewer. For
// the few x86 processors without AVX2, it has one of each.
#if defined(UAT_COMPACT_KERNELS)
constexpr bool kCompact = true;
#else
constexpr bool kCompact = false;
#endif
#if defined(UAT_COMPACT_KERNELS) && HWY_ARCH_X86 && \
    (HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128)
#define UAT_ACTIVATED HWY_NOINLINE
constexpr bool kInlinesActivations = false;
#else
#define UAT_ACTIVATED HWY_INLINE
constexpr bool kInlinesActivations = true;
#endif

template <class T>
struct Jet {
  Vector<T> value;
  Vector<T> slope;
  Vector<T> curvature;
};

// With t = exp(-|z|), the smaller of the value and its complement is t/(1 + t).
template <class T>
HWY_INLINE Jet<T> Sigmoid(Vector<T> z) {
  const auto [above, below] = Decay<T>(MinusAbs<T>(z)).AsFraction();
  const auto smaller = hn::Div(above, hn::Add(above, below));
  const auto larger = hn::Sub(Splat<T>(1), smaller);
  const auto slope = hn::Mul(smaller, larger);
  return {hn::IfNegativeThenElse(z, smaller, larger), slope,
          hn::Mul(slope, hn::CopySign(hn::Sub(larger, smaller), hn::Neg(z)))};
}

// With t = exp(-2|z|), |tanh z| = (1 - t)/(1 + t) and the slope is t·(1 + |tanh z|)².
template <class T>
HWY_INLINE Jet<T> Tanh(Vector<T> z) {
  const Exponential<T> t(hn::Mul(AtMost<T>(hn::Abs(z), kLogOfZero<T> / -2), Splat<T>(-2)));
  const auto less = t.MinusOne();
  const auto negative = hn::Div(less, hn::Add(less, Splat<T>(2)));
  const auto value = hn::CopySign(negative, z);
  const auto more = hn::Sub(Splat<T>(1), negative);
  const auto slope = hn::Mul(t.Value(), hn::Mul(more, more));
  return {value, slope, hn::Mul(hn::Mul(Splat<T>(-2), value), slope)};
}

template <class T>
HWY_INLINE Jet<T> Relu(Vector<T> z) {
  const auto zero = Splat<T>(0);
  return {AtLeast<T>(z, 0), hn::IfThenElseZero(hn::Gt(z, zero), Splat<T>(1)), zero};
}

template <class T>
HWY_INLINE Jet<T> LeakyRelu(Vector<T> z, Vector<T> leak) {
  const auto slope = hn::IfThenElse(hn::Lt(z, Splat<T>(0)), leak, Splat<T>(1));
  return {hn::Mul(z, slope), slope, Splat<T>(0)};
}

template <class T>
HWY_INLINE Jet<T> Elu(Vector<T> z, Vector<T> alpha) {
  const Exponential<T> t = Decay<T>(AtMost<T>(z, 0));
  const auto positive = hn::Gt(z, Splat<T>(0));
  const auto slope = hn::Mul(alpha, t.Value());
  return {hn::IfThenElse(positive, z, hn::Mul(alpha, t.MinusOne())),
          hn::IfThenElse(positive, Splat<T>(1), slope), hn::IfThenZeroElse(positive, slope)};
}

// max(z, 0) + log(1 + t), with t = exp(-|z|).
template <class T>
HWY_INLINE Jet<T> Softplus(Vector<T> z) {
  const auto t = Decay<T>(MinusAbs<T>(z)).Value();
  const auto larger = hn::Div(Splat<T>(1), hn::Add(Splat<T>(1), t));
  const auto smaller = hn::Mul(t, larger);
  return {hn::Add(AtLeast<T>(z, 0), hn::Log1p(kTag<T>, t)),
          hn::IfThenElse(hn::Lt(z, Splat<T>(0)), smaller, larger), hn::Mul(smaller, larger)};
}

template <class T>
HWY_INLINE Jet<T> Silu(Vector<T> z) {
  const Jet<T> gate = Sigmoid<T>(z);
  return {hn::Mul(z, gate.value), hn::MulAdd(z, gate.slope, gate.value),
          hn::MulAdd(z, gate.curvature, hn::Add(gate.slope, gate.slope))};
}

// z·Φ(z), exactly: not the tanh approximation.
template <class T>
HWY_INLINE Jet<T> Gelu(Vector<T> z) {
  const auto a = AtMost<T>(hn::Abs(z), kIsFloat<T> ? 15 : 40);  // beyond, exp(-a²/2) is zero
  // a² = high² + (a - high)(a + high), where high has so few bits that its square is exact.
  const auto rounder = Splat<T>(kIsFloat<T> ? 0x1.8p15 : 0x1.8p32);
  const auto high = hn::Sub(hn::Add(a, rounder), rounder);
  const auto rest = hn::Mul(hn::Mul(hn::Sub(high, a), hn::Add(high, a)), Splat<T>(0.5));
  const auto bell = hn::Mul(Decay<T>(hn::Mul(hn::Mul(high, high), Splat<T>(-0.5))).Value(),
                            Polynomial<T>(rest, std::array{1.0 / 6, 0.5, 1.0, 1.0}));

  const auto t = hn::Div(Splat<T>(4), hn::Add(Splat<T>(4), a));
  const auto s = hn::Sub(t, Splat<T>(0.5));
  const auto g =
      kIsFloat<T> ? Polynomial<T>(s, kNormalTailFloat) : Polynomial<T>(s, kNormalTailDouble);
  const auto tail = hn::Mul(bell, hn::Mul(t, g));
  const auto below = hn::IfThenElse(hn::Lt(z, Splat<T>(0)), tail, hn::Sub(Splat<T>(1), tail));
  const auto density = hn::Mul(bell, Splat<T>(std::numbers::inv_sqrtpi / std::numbers::sqrt2));
  return {hn::Mul(z, below), hn::MulAdd(z, density, below),
          hn::Mul(density, hn::NegMulAdd(a, a, Splat<T>(2)))};
}

// See sine.h for its accuracy, which is absolute away from z = 0.
template <class T>
HWY_INLINE Jet<T> Sin(Vector<T> z) {
  const Angle<T> angle(z);
  const auto value = angle.Sine();
  return {value, angle.Cosine(), hn::Neg(value)};
}

template <class T, Activation::Kind kKind>
UAT_ACTIVATED Jet<T> Activated(Vector<T> z, Vector<T> constant) {
  if constexpr (kKind == Activation::kSigmoid) return Sigmoid<T>(z);
  if constexpr (kKind == Activation::kTanh) return Tanh<T>(z);
  if constexpr (kKind == Activation::kRelu) return Relu<T>(z);
  if constexpr (kKind == Activation::kLeakyRelu) return LeakyRelu<T>(z, constant);
  if constexpr (kKind == Activation::kElu) return Elu<T>(z, constant);
  if constexpr (kKind == Activation::kSoftplus) return Softplus<T>(z);
  if constexpr (kKind == Activation::kSilu) return Silu<T>(z);
  if constexpr (kKind == Activation::kGelu) return Gelu<T>(z);
  if constexpr (kKind == Activation::kSin) return Sin<T>(z);
  return {z, Splat<T>(1), Splat<T>(0)};
}

// Side by side, several of a short activation share the work around them. The steps of a long one
// keep the processor busy by themselves.
constexpr bool IsShort(Activation::Kind kind) {
  return kind == Activation::kIdentity || kind == Activation::kRelu ||
         kind == Activation::kLeakyRelu;
}

// Calls Kernel::Run<kind>(arguments...), so that its loops hold no branch on the kind.
template <class Kernel, class... Arguments>
HWY_INLINE void ForKind(Activation::Kind kind, const Arguments&... arguments) {
  using enum Activation::Kind;
  switch (kind) {
    case kIdentity:
      return Kernel::template Run<kIdentity>(arguments...);
    case kSigmoid:
      return Kernel::template Run<kSigmoid>(arguments...);
    case kTanh:
      return Kernel::template Run<kTanh>(arguments...);
    case kRelu:
      return Kernel::template Run<kRelu>(arguments...);
    case kLeakyRelu:
      return Kernel::template Run<kLeakyRelu>(arguments...);
    case kElu:
      return Kernel::template Run<kElu>(arguments...);
    case kSoftplus:
      return Kernel::template Run<kSoftplus>(arguments...);
    case kSilu:
      return Kernel::template Run<kSilu>(arguments...);
    case kGelu:
      return Kernel::template Run<kGelu>(arguments...);
    case kSin:
      return Kernel::template Run<kSin>(arguments...);
  }
}

}  // namespace UAT_KERNEL_SET
}  // namespace uat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
