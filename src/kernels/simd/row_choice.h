// Which kernels take one row through a network. This runs when a network is made or loaded.
#pragma once

#include "kernels/simd/row_jacobian.h"
#include "kernels/simd/row_shallow.h"
#include "kernels/simd/row_small.h"

HWY_BEFORE_NAMESPACE();
namespace uat::HWY_NAMESPACE {

// The kernels for small networks take layers of up to this many vectors.
constexpr int kMostSmallVectors = 4;
// They take a dot product for each output, and for each input's derivative. Past these numbers, a
// product in whole vectors is quicker.
constexpr int64_t kMostSmallOutputs = 8;
constexpr int64_t kMostSmallInputs = 24;

template <class T>
HWY_INLINE int64_t VectorsOf(int64_t width) {
  return CeilDivide(width, kLanes<T>);
}

template <class T>
struct SmallKernels {
  typename RowPlan<T>::ValueKernel values = nullptr;
  typename RowPlan<T>::JacobianKernel jacobian = nullptr;
};

template <class T>
bool AllAre(Activation::Kind kind, std::span<const PackedLayer<T>> layers) {
  for (const PackedLayer<T>& layer : layers) {
    if (layer.activation.kind != kind) return false;
  }
  return true;
}

// For one hidden layer of one vector, and one output.
template <class T>
SmallKernels<T> SmallestTanhKernels(int64_t inputs) {
  using Small = SmallNetwork<T, 1>;
  SmallKernels<T> kernels{Small::template Values<Activation::kTanh, false>,
                          Small::ShallowTanhGradient};
  if (inputs == 1) kernels.values = Small::template SmallestTanhValue<1>;
  if (inputs == 2) kernels.values = Small::template SmallestTanhValue<2>;
  if (inputs == 3) kernels.values = Small::template SmallestTanhValue<3>;
  return kernels;
}

// Most networks that uat makes are tanh, so that has the most kernels of its own.
template <class T, int kVectors = kMostSmallVectors>
SmallKernels<T> SmallKernelsFor(std::span<const PackedLayer<T>> layers, int64_t outputs) {
  if constexpr (kVectors > 1) {
    if (VectorsOf<T>(layers.front().outputs()) < kVectors) {
      return SmallKernelsFor<T, kVectors - 1>(layers, outputs);
    }
  }
  using enum Activation::Kind;
  using Small = SmallNetwork<T, kVectors>;
  const bool deep = layers.size() > 1;
  if (AllAre(kTanh, layers)) {
    if constexpr (kVectors == 1) {
      if (!deep && outputs == 1) return SmallestTanhKernels<T>(layers.front().inputs());
    }
    if (deep) return {Small::template Values<kTanh, true>, Small::TanhJacobian};
    return {Small::template Values<kTanh, false>, Small::TanhJacobian};
  }
  SmallKernels<T> kernels{Small::MixedValues, Small::MixedJacobian};
  if constexpr (kVectors <= 2) {
    if (!deep && AllAre(kSigmoid, layers)) kernels.values = Small::template Values<kSigmoid, false>;
    if (!deep && AllAre(kRelu, layers)) kernels.values = Small::template Values<kRelu, false>;
  }
  return kernels;
}

// How many of the last hidden layers make a small network.
template <class T>
size_t SmallEndDepth(std::span<const PackedLayer<T>> hidden) {
  const int64_t vectors = VectorsOf<T>(hidden.back().outputs());
  if (vectors > kMostSmallVectors) return 0;
  size_t depth = 1;
  while (depth < hidden.size() &&
         VectorsOf<T>(hidden[hidden.size() - 1 - depth].outputs()) == vectors) {
    ++depth;
  }
  return depth;
}

template <class T>
struct ChooseShallow {
  template <Activation::Kind kKind>
  static HWY_INLINE void Run(typename RowPlan<T>::ValueKernel* kernel) {
    if constexpr (kKind != Activation::kIdentity) *kernel = ShallowNetwork<T, kKind, 1>::Values;
  }
};

// Null if there is none. Two outputs have one only for sines, which pieces have.
template <class T>
typename RowPlan<T>::ValueKernel ShallowKernelFor(Activation::Kind kind, int64_t outputs) {
  typename RowPlan<T>::ValueKernel kernel = nullptr;
  if (outputs == 1) ForKind<ChooseShallow<T>>(kind, &kernel);
  if (outputs == 2 && kind == Activation::kSin) {
    kernel = ShallowNetwork<T, Activation::kSin, 2>::Values;
  }
  return kernel;
}

// Replaces the kernels that take any network by quicker ones, for as many of the last layers as
// those can take.
template <class T>
void PlanEnd(RowPlan<T>& plan) {
  const int64_t outputs = plan.last->outputs();
  const bool linear = plan.last->activation.kind == Activation::kIdentity;
  if (plan.hidden.empty() || !linear || outputs > kMostSmallOutputs) return;
  const int64_t inputs = plan.hidden.front().inputs();

  plan.end_depth = SmallEndDepth(plan.hidden);
  if (plan.end_depth > 0) {
    const SmallKernels<T> small = SmallKernelsFor(plan.hidden.last(plan.end_depth), outputs);
    plan.end_kernel = small.values;
    // With more outputs than inputs, a sweep back from each pays only if it meets no further layer.
    const bool few_outputs = outputs <= inputs || plan.end_depth == 1;
    if (plan.end_depth == plan.hidden.size() && std::ssize(plan.hidden) <= kMostSmallDepth &&
        inputs <= kMostSmallInputs && few_outputs) {
      plan.jacobian_kernel = small.jacobian;
    }
  }

  // A small network's kernel would call these activations, and a shallow one's has them in line.
  const Activation::Kind kind = plan.hidden.back().activation.kind;
  const bool called =
      kind != Activation::kTanh && kind != Activation::kSigmoid && kind != Activation::kRelu;
  const auto shallow = ShallowKernelFor<T>(kind, outputs);
  if (shallow != nullptr && (plan.end_depth == 0 || (plan.end_depth == 1 && called))) {
    plan.end_kernel = shallow;
    plan.end_depth = 1;
  }
  if (plan.end_depth == plan.hidden.size()) plan.value_kernel = plan.end_kernel;
}

// Counts multiply-adds of vectors. A sweep starts from rows of weights, so it has no product with
// the layer where it starts. One that runs forward must transpose its result.
template <class T>
bool PrefersForwardSweep(const RowPlan<T>& plan) {
  const auto product = [](int64_t rows, int64_t columns) { return rows * VectorsOf<T>(columns); };
  const int64_t inputs = LayerAt(plan, 0).inputs();
  const int64_t outputs = plan.last->outputs();
  int64_t forward = outputs;
  int64_t back = 0;
  for (int64_t index = 0; index < std::ssize(plan.hidden); ++index) {
    const PackedLayer<T>& next = LayerAt(plan, index + 1);
    forward += product(next.inputs(), next.outputs());
    back += product(next.inputs(), plan.hidden[index].inputs());
  }
  return outputs > 1 && inputs * forward < outputs * back;
}

// Shares out a sweep's memory: the slopes come first, and the tiles get what is left.
template <class T>
void PlanSweep(RowPlan<T>& plan) {
  plan.sweep_forward = PrefersForwardSweep(plan);
  const int64_t derivatives = plan.sweep_forward ? LayerAt(plan, 0).inputs() : plan.last->outputs();
  int64_t width = PaddedWidth<T>(LayerAt(plan, 0).inputs());
  int64_t slopes = 0;
  for (int64_t index = 0; index <= std::ssize(plan.hidden); ++index) {
    const int64_t units = PaddedWidth<T>(LayerAt(plan, index).outputs());
    width = std::max(width, units);
    if (index < SlopedDepth(plan)) slopes += units;
  }
  const int64_t rows_that_fit = (kSweepRoom<T> - width - slopes) / (2 * width);
  plan.slopes_fit = rows_that_fit >= 1;
  plan.sweep_rows = std::clamp<int64_t>(rows_that_fit, 1, std::min(derivatives, kMostSweepRows));
  if (plan.sweep_rows > kSweepBlockRows && plan.sweep_rows < derivatives) {
    plan.sweep_rows -= plan.sweep_rows % kSweepBlockRows;
  }
  plan.sweep_width = width;
}

template <class T>
RowPlan<T> Plan(std::span<const PackedLayer<T>> layers) {
  RowPlan<T> plan{.hidden = layers.first(layers.size() - 1),
                  .last = &layers.back(),
                  .value_kernel = AnyValues<T>,
                  .jacobian_kernel = AnyJacobian<T>};
  PlanSweep(plan);
  // Without vectors the arithmetic takes all the time, and further kernels would gain nothing.
  if constexpr (kHasVectors) PlanEnd(plan);
  return plan;
}

}  // namespace uat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
