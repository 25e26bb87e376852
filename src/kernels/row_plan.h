// One row through a network's layers, on the stack, by kernels that were chosen for their shape.
#pragma once

#include <span>

#include "kernels/simd.h"

namespace uat {

// A kernel cannot fail. It returns a status all the same, so that the C function can end by jumping
// to it, which spares the smallest networks a twentieth of their instructions.
enum class RowStatus : int32_t { kDone = 0 };

// The kernels for one network. A plan points to the layers and owns nothing. Its user may add
// shifts, or replace the last layer by another of the same shape. No width may pass kMaxStackWidth
// when it runs.
template <class T>
struct RowPlan {
  using ValueKernel = RowStatus (*)(const RowPlan& plan, const T* x, T* y) noexcept;
  using JacobianKernel = void (*)(const RowPlan& plan, const T* x, T* y, T* jacobian) noexcept;

  // `y` may be `x`.
  RowStatus Apply(const T* x, T* y) const noexcept { return value_kernel(*this, x, y); }
  // jacobian[outputs, inputs]. No two of the arrays may overlap, except that the Jacobian may hold
  // `x` if `slopes_fit`, since x is then read only at the start.
  void Differentiate(const T* x, T* y, T* jacobian) const noexcept {
    jacobian_kernel(*this, x, y, jacobian);
  }

  std::span<const PackedLayer<T>> hidden;
  const PackedLayer<T>* last = nullptr;
  const T* shifts = nullptr;  // taken from the inputs, unless this is null

  ValueKernel value_kernel = nullptr;
  JacobianKernel jacobian_kernel = nullptr;

  // The rest is for the kernels that take any network. For the value, they leave this many of the
  // last hidden layers, and the outputs, to a quicker kernel if there is one.
  ValueKernel end_kernel = nullptr;
  size_t end_depth = 0;
  // For the Jacobian, they carry this many derivatives at once, in rows of this padded width.
  int64_t sweep_rows = 0;
  int64_t sweep_width = 0;
  bool sweep_forward = false;
  bool slopes_fit = false;  // whether those of all the layers can be kept
};

// The quickest way through layers of these shapes and activations.
template <class T>
RowPlan<T> PlanRow(std::span<const PackedLayer<T>> layers) {
  return Simd<T>().plan_row(layers);
}

}  // namespace uat
