// A network in one precision, as one row takes it.
//
// Scaling a row would take a good part of a small network's time. So the scales are multiplied into
// a copy of the first and last layers' weights, and the outputs' shifts into the last bias. The
// inputs' shifts are still taken from them first, so that a large one costs no digits. What cannot
// be folded so, such as a logarithm, is left to the Scaling.
#pragma once

#include <bit>
#include <optional>
#include <span>
#include <vector>

#include "kernels/row_plan.h"
#include "network/packed.h"
#include "network/scaling.h"

namespace uat {

// Intel's processors take a hundred cycles over each product that reads or gives a subnormal
// number, and one row runs in the host's modes, which do not flush those. An input or parameter
// below 2^kTinyExponent would make many in float, so such a row is computed in double.
constexpr int kTinyExponent = -110;

// Zero is not tiny. This works on the bits, and so leaves the vector units to the layers.
inline bool IsTiny(float value) {
  constexpr uint32_t kLeastOrdinary = uint32_t{127 + kTinyExponent} << 24U;
  return (std::bit_cast<uint32_t>(value) << 1U) - 1 < kLeastOrdinary - 1;
}

template <class T>
class RowForm {
 public:
  // `packed` must outlive this. It is to hold `parameters` by the time that a row is computed.
  RowForm(const Packed<T>& packed, const Architecture& architecture,
          std::span<const double> parameters, const Scaling& inputs, const Scaling& outputs);

  const RowPlan<T>& plan() const { return plan_; }

  // Whether the plan has left each scaling to its caller.
  bool leaves_inputs() const { return leaves_inputs_; }
  bool leaves_outputs() const { return leaves_outputs_; }

  bool has_tiny_parameter() const { return has_tiny_parameter_; }

  // Whether inputs that are scaled outside the plan need memory of their own, beside the
  // Jacobian's.
  bool JacobianNeedsRoom() const { return leaves_inputs_ && !plan_.slopes_fit; }

  // A quick test that the plan alone gives the result for this row. In float it is false for a
  // network with dozens of inputs, which are better searched for tiny ones in vectors.
  bool PlanSuffices([[maybe_unused]] const T* x) const {
    if (last_input_ < 0) return false;
    if constexpr (std::is_same_v<T, float>) {
      // Pairs halve the turns of the loop, and two inputs need none.
      if (IsTiny(x[0]) || IsTiny(x[last_input_])) [[unlikely]]
        return false;
      for (int64_t input = last_input_ - 1; input > 0; input -= 2) {
        if (IsTiny(x[input]) || IsTiny(x[input - 1])) [[unlikely]]
          return false;
      }
    }
    return true;
  }

 private:
  RowPlan<T> plan_;
  int64_t last_input_ = -1;  // or -1 if the plan suffices for no row
  bool leaves_inputs_;
  bool leaves_outputs_;
  bool has_tiny_parameter_ = false;
  std::optional<Packed<T>> folded_;
  std::vector<T> shifts_;
};

}  // namespace uat
