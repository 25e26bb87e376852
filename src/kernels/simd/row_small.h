// One row through a small network, whose hidden layers each fill the same few vectors.
//
// Such a network has so little arithmetic that calls, loops over columns and trips through memory
// would take as long. So one function runs all of it, with a layer's sums in registers from the
// bias to the activation, and the last layer's values from there to the outputs. The price is a
// copy of the code for each number of vectors.
#pragma once

#include "kernels/simd/row.h"

HWY_BEFORE_NAMESPACE();
namespace uat::HWY_NAMESPACE {

// The Jacobian keeps the slopes of this many hidden layers.
constexpr int64_t kMostSmallDepth = 8;

// Hidden layers that all have this activation. The kernel then makes no call.
template <Activation::Kind kKind, bool kSlopes = false>
struct LayersOf {
  template <class T, int kVectors>
  static HWY_INLINE void Run(const PackedLayer<T>& layer, Vector<T> (&values)[kVectors],
                             T* slopes) {
    ActivateAll<T, kKind, kSlopes>(Splat<T>(layer.activation.constant), values, slopes);
  }
};

// Hidden layers with any activations. Most take a call and a trip through memory.
struct MixedLayers {
  template <class T, int kVectors>
  static HWY_INLINE void Run(const PackedLayer<T>& layer, Vector<T> (&values)[kVectors],
                             T* slopes) {
    if (slopes == nullptr && layer.activation.kind == Activation::kRelu) {
      LayersOf<Activation::kRelu>::Run(layer, values, slopes);
    } else if (slopes == nullptr && layer.activation.kind == Activation::kSigmoid) {
      LayersOf<Activation::kSigmoid>::Run(layer, values, slopes);
    } else {
      alignas(kAlignmentBytes) T buffer[kVectors * kLanes<T>];
      StoreAll(values, buffer);
      ActivateRow(layer, buffer, slopes);
      LoadAll(buffer, values);
    }
  }
};

// The last layer is linear.
template <class T, int kVectors>
class SmallNetwork {
 public:
  // Without kDeep there is one hidden layer, and no need of the stack.
  template <Activation::Kind kKind, bool kDeep>
  static RowStatus Values(const RowPlan<T>& plan, const T* x, T* y) noexcept {
    Forward<LayersOf<kKind>, kDeep>(plan, x, y, nullptr);
    return RowStatus::kDone;
  }
  // For one hidden layer, one output and kInputs inputs. Reading the shape would take a fifth of
  // such a network's instructions.
  template <int kInputs>
  static RowStatus SmallestTanhValue(const RowPlan<T>& plan, const T* x, T* y) noexcept {
    Units values;
    FirstSums(plan, x, kInputs, values);
    ActivateAll<T, Activation::kTanh, false>(Splat<T>(0), values, nullptr);
    *y = Output(*plan.last, values, 0);
    return RowStatus::kDone;
  }

  static void TanhJacobian(const RowPlan<T>& plan, const T* x, T* y, T* jacobian) noexcept {
    alignas(kAlignmentBytes) T slopes[kMostSmallDepth * kWidth];
    Forward<LayersOf<Activation::kTanh, true>, true>(plan, x, y, slopes);
    SweepBack(plan, slopes, jacobian);
  }

  // For one hidden layer and one output, where the sweep back is a single step.
  static void ShallowTanhGradient(const RowPlan<T>& plan, const T* x, T* y, T* gradient) noexcept {
    alignas(kAlignmentBytes) T slopes[kWidth];
    Forward<LayersOf<Activation::kTanh, true>, false>(plan, x, y, slopes);
    Units deltas;
    LoadAll(slopes, deltas);
    MultiplyAll(plan.last->transposed.data, deltas);
    PutDots(deltas, plan.hidden.front().weights.data, plan.hidden.front().inputs(), gradient);
  }

  static RowStatus MixedValues(const RowPlan<T>& plan, const T* x, T* y) noexcept {
    return MixedForward(plan, x, y, nullptr);
  }
  static void MixedJacobian(const RowPlan<T>& plan, const T* x, T* y, T* jacobian) noexcept {
    alignas(kAlignmentBytes) T slopes[kMostSmallDepth * kWidth];
    MixedForward(plan, x, y, slopes);
    SweepBack(plan, slopes, jacobian);
  }

 private:
  static constexpr int64_t kWidth = kVectors * kLanes<T>;
  static constexpr int64_t kStride = PaddedStride<T>(kWidth);
  static constexpr int kChains = ChainsFor(kVectors);
  using Units = Vector<T>[kVectors];

  static HWY_NOINLINE RowStatus MixedForward(const RowPlan<T>& plan, const T* x, T* y, T* slopes) {
    Forward<MixedLayers, true>(plan, x, y, slopes);
    return RowStatus::kDone;
  }

  static HWY_INLINE void FirstSums(const RowPlan<T>& plan, const T* x, int64_t inputs,
                                   Units& sums) {
    const PackedLayer<T>& layer = plan.hidden.front();
    LoadAll(layer.bias, sums);
    if (plan.shifts == nullptr) {
      AddFewRows(PlainInputs<T>{x}, inputs, layer.weights.data, kStride, sums);
    } else {
      AddFewRows(ShiftedInputs<T>{x, plan.shifts}, inputs, layer.weights.data, kStride, sums);
    }
  }

  static HWY_INLINE T Output(const PackedLayer<T>& last, const Units& values, int64_t output) {
    return TotalOf<T>(LaneProducts(values, last.transposed[output])) + last.bias[output];
  }

  // Keeps each layer's slopes too, unless `slopes` is null.
  template <class Layers, bool kDeep>
  static HWY_INLINE void Forward(const RowPlan<T>& plan, const T* x, T* y, T* slopes) {
    const PackedLayer<T>* layer = plan.hidden.data();
    Units values;
    FirstSums(plan, x, layer->inputs(), values);
    while (true) {
      Layers::Run(*layer, values, slopes);
      if (!kDeep || layer == &plan.hidden.back()) break;
      ++layer;
      if (slopes != nullptr) slopes += kWidth;
      alignas(kAlignmentBytes) T inputs[kWidth];
      StoreAll(values, inputs);
      LoadAll(layer->bias, values);
      AddRows<kChains>(PlainInputs<T>{inputs}, layer->inputs(), layer->weights.data, kStride,
                       values);
    }
    const PackedLayer<T>& last = *plan.last;
    y[0] = Output(last, values, 0);
    for (int64_t output = 1; HWY_UNLIKELY(output < last.outputs()); ++output) {
      y[output] = Output(last, values, output);
    }
  }

  // Once from each output.
  static HWY_NOINLINE void SweepBack(const RowPlan<T>& plan, const T* slopes, T* jacobian) {
    const PackedLayer<T>& first = plan.hidden.front();
    for (int64_t output = 0; output < plan.last->outputs(); ++output) {
      Units gradient;
      LoadAll(plan.last->transposed[output], gradient);
      for (int64_t index = std::ssize(plan.hidden) - 1;; --index) {
        MultiplyAll(slopes + index * kWidth, gradient);
        if (index == 0) break;
        PullThrough(plan.hidden[index], gradient);
      }
      PutDots(gradient, first.weights.data, first.inputs(), jacobian + output * first.inputs());
    }
  }

  // From the gradient for a layer's sums to that for its inputs.
  static HWY_INLINE void PullThrough(const PackedLayer<T>& layer, Units& gradient) {
    alignas(kAlignmentBytes) T buffer[kWidth];
    if constexpr (CrowdsCache<T>(kWidth, kWidth)) {
      hn::Store(Splat<T>(0), kTag<T>, buffer + kWidth - kLanes<T>);  // for the padding
      PutDots(gradient, layer.weights.data, layer.inputs(), buffer);
      LoadAll(buffer, gradient);
    } else {
      StoreAll(gradient, buffer);
      ZeroAll<T>(gradient);
      AddRows<kChains>(PlainInputs<T>{buffer}, layer.outputs(), layer.transposed.data, kStride,
                       gradient);
    }
  }

  // The dot products of the gradient with `count` rows of weights.
  static HWY_INLINE void PutDots(const Units& gradient, const T* row, int64_t count, T* dots) {
    constexpr int kAtOnce = kTotalsAtOnce<T>;
    for (; count >= kAtOnce; count -= kAtOnce, row += kAtOnce * kStride, dots += kAtOnce) {
      Vector<T> products[kAtOnce];
#pragma GCC unroll 4
      for (int at = 0; at < kAtOnce; ++at) {
        products[at] = LaneProducts(gradient, row + at * kStride);
      }
      hn::StoreU(TotalOfEach<T>(products), kTotalsTag<T>, dots);
    }
    for (; count > 0; --count, row += kStride) *dots++ = TotalOf<T>(LaneProducts(gradient, row));
  }
};

}  // namespace uat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
