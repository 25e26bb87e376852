// AdamW's update of parameters that are in the kernels' layout.
#pragma once

#include "kernels/simd.h"
#include "kernels/simd/exponential.h"

HWY_BEFORE_NAMESPACE();
namespace uat::HWY_NAMESPACE {

// m ← m + (1 − β₁)·(g − m),  v ← v + (1 − β₂)·(g² − v),  θ ← keep·θ − rate·m / (√v + ε).
template <class T>
void AdamW(const AdamWStep& step, Matrix<T> parameters, T* gradient, T* first, T* second) {
  const auto first_gain = Splat<T>(1 - step.beta1);
  const auto second_gain = Splat<T>(1 - step.beta2);
  const auto keep = Splat<T>(step.keep);
  const auto rate = Splat<T>(step.rate);
  const auto epsilon = Splat<T>(step.epsilon);
  for (int64_t row = 0; row < parameters.rows; ++row) {
    for (int64_t column = 0; column < parameters.columns; column += kLanes<T>) {
      const int64_t at = row * parameters.stride + column;
      const auto slope = hn::Load(kTag<T>, gradient + at);
      auto mean = hn::Load(kTag<T>, first + at);
      auto square = hn::Load(kTag<T>, second + at);
      mean = hn::MulAdd(first_gain, hn::Sub(slope, mean), mean);
      square = hn::MulAdd(second_gain, hn::MulSub(slope, slope, square), square);
      const auto move = hn::Div(hn::Mul(rate, mean), hn::Add(hn::Sqrt(square), epsilon));
      const auto old = hn::Load(kTag<T>, parameters.data + at);
      hn::Store(hn::MulSub(keep, old, move), kTag<T>, parameters.data + at);
      hn::Store(mean, kTag<T>, first + at);
      hn::Store(square, kTag<T>, second + at);
      hn::Store(Splat<T>(0), kTag<T>, gradient + at);
    }
  }
}

}  // namespace uat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
