// One row's values and derivatives, on the stack. Each function that needs an array is apart from
// its caller, so that only a row that takes that way pays for it.
//
// The Hessian has a chain rule of its own here, which runs forward. A Sweep's runs back and is
// quicker with many inputs, but it keeps every layer's values, for which the stack has no room.
#include <array>

#include "base/limits.h"
#include "network/chain_rule.h"
#include "network/derivatives.h"
#include "network/forward.h"
#include "network/row_form.h"
#include "network/second_order_row.h"
#include "network/stack_room.h"

namespace uat {
namespace {

// The plan's inputs for x: x itself, or its scaled copy in `room`.
template <class T>
const T* PlanInputs(const Network& network, const T* x, T* room) {
  if (!network.row_form<T>().leaves_inputs()) return x;
  network.input_scaling().Scale(Matrix(x, 1, network.inputs()), Matrix(room, 1, network.inputs()));
  return room;
}

template <class T>
void FinishOutputs(const Network& network, T* y) {
  if (!network.row_form<T>().leaves_outputs()) return;
  const Matrix<T> outputs(y, 1, network.outputs());
  network.output_scaling().Unscale(outputs, outputs);
}

template <class T>
[[gnu::noinline]] void ValuesWithScalings(const Network& network, const T* x, T* y) {
  std::array<T, kMaxStackWidth> room;
  network.row_form<T>().plan().Apply(PlanInputs(network, x, room.data()), y);
  FinishOutputs(network, y);
}

template <class T>
[[gnu::noinline]] void JacobianWithScalings(const Network& network, const T* x, T* y, T* jacobian) {
  const RowForm<T>& form = network.row_form<T>();
  const auto differentiate = [&](T* room) {
    form.plan().Differentiate(PlanInputs(network, x, room), y, jacobian);
  };
  if (form.JacobianNeedsRoom()) {
    WithRoom<T, kMaxStackWidth>(network.inputs(), differentiate);
  } else {
    differentiate(jacobian);
  }
  FinishOutputs(network, y);
  if (!form.leaves_inputs() && !form.leaves_outputs()) return;
  const int64_t inputs = network.inputs();
  for (int64_t input = 0; input < inputs; ++input) {
    const double slope =
        form.leaves_inputs() ? network.input_scaling().ScaledSlope(input, x[input]) : 1;
    for (int64_t output = 0; output < network.outputs(); ++output) {
      const double rise =
          form.leaves_outputs() ? network.output_scaling()[output].UnscaledSlope(y[output]) : 1;
      T& entry = jacobian[output * inputs + input];
      entry = static_cast<T>(entry * slope * rise);
    }
  }
}

// Whether an input or a parameter is tiny. Blocks of a fixed size, with no branch, let the compiler
// use vectors.
bool NeedsDouble(const Network& network, const float* x) {
  constexpr int kBlock = 16;
  const float* const end = x + network.inputs();
  int tiny = network.row_form<float>().has_tiny_parameter() ? 1 : 0;
  for (; end - x >= kBlock; x += kBlock) {
    for (int index = 0; index < kBlock; ++index) tiny |= IsTiny(x[index]) ? 1 : 0;
  }
  return tiny != 0 || std::any_of(x, end, IsTiny);
}

[[gnu::noinline]] void ValuesInDouble(const Network& network, const float* x, float* y) {
  std::array<double, kMaxStackWidth> row;
  std::copy_n(x, network.inputs(), row.data());
  ForwardRow(network, row.data(), row.data());
  std::copy_n(row.data(), network.outputs(), y);
}

// Whether the stack has room for the inputs, the outputs and the Jacobian in double.
bool JacobianFitsInDouble(const Network& network) {
  return (network.inputs() + 1) * (network.outputs() + 1) <= kMaxStackWidth &&
         !network.row_form<double>().JacobianNeedsRoom();
}

[[gnu::noinline]] void JacobianInDouble(const Network& network, const float* x, float* y,
                                        float* jacobian) {
  std::array<double, kMaxStackWidth> room;
  double* const outputs = std::copy_n(x, network.inputs(), room.data());
  double* const slopes = outputs + network.outputs();
  JacobianRow(network, room.data(), outputs, slopes);
  std::copy_n(outputs, network.outputs(), y);
  std::copy_n(slopes, network.outputs() * network.inputs(), jacobian);
}

template <class T>
[[gnu::noinline]] void JacobianRowAlone(const Network& network, const T* x, T* jacobian) {
  WithRoom<T, kMaxStackWidth>(network.outputs(),
                              [&](T* y) { JacobianRow(network, x, y, jacobian); });
}

}  // namespace

template <class T>
void ForwardRow(const Network& network, const T* x, T* y) noexcept {
  const RowForm<T>& form = network.row_form<T>();
  if (form.PlanSuffices(x)) {
    form.plan().Apply(x, y);
    return;
  }
  if constexpr (std::is_same_v<T, float>) {
    if (NeedsDouble(network, x)) return ValuesInDouble(network, x, y);
  }
  ValuesWithScalings(network, x, y);
}

template <class T>
void JacobianRow(const Network& network, const T* x, T* y, T* jacobian) noexcept {
  if (y == nullptr) return JacobianRowAlone(network, x, jacobian);
  const RowForm<T>& form = network.row_form<T>();
  if (form.PlanSuffices(x)) [[likely]] {
    form.plan().Differentiate(x, y, jacobian);
  } else {
    if constexpr (std::is_same_v<T, float>) {
      if (NeedsDouble(network, x) && JacobianFitsInDouble(network))
        return JacobianInDouble(network, x, y, jacobian);
    }
    JacobianWithScalings(network, x, y, jacobian);
  }
  if (std::isnan(y[0])) [[unlikely]]
    SpreadNan(y[0], jacobian, network.inputs() * network.outputs());
}

template <class T>
void HessianRow(const Network& network, const T* x, T* hessian) noexcept {
  HessianOfLayers(network, network.packed<T>().layers(), x, hessian);
}

template void ForwardRow(const Network&, const float*, float*) noexcept;
template void ForwardRow(const Network&, const double*, double*) noexcept;
template void JacobianRow(const Network&, const float*, float*, float*) noexcept;
template void JacobianRow(const Network&, const double*, double*, double*) noexcept;
template void HessianRow(const Network&, const float*, float*) noexcept;
template void HessianRow(const Network&, const double*, double*) noexcept;

}  // namespace uat
