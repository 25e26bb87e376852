// The Hessian of one row, on the stack.
#pragma once

#include <array>
#include <span>
#include <utility>

#include "base/limits.h"
#include "network/chain_rule.h"

namespace uat {

// Carries a row forward with its slopes along two inputs and its second derivative along both. Each
// product goes to the spare buffer and frees its source, so five buffers serve any depth.
template <class T>
class SecondOrderRow {
 public:
  // `seed` is given the four parts of the first layer's inputs, as zeros, and fills them.
  SecondOrderRow(std::span<const PackedLayer<T>> layers, const auto& seed) {
    for (int part = 0; part < kParts; ++part)
      std::fill_n(parts_[part] = buffers_[part], layers.front().inputs(), T{0});
    seed(parts_);
    for (const PackedLayer<T>& layer : layers) {
      if (layer.narrow) {
        ThroughNarrow(layer);
      } else {
        Through(layer);
      }
    }
  }

  SecondOrder Output(int64_t output) const {
    return {parts_[0][output], parts_[1][output], parts_[2][output], parts_[3][output]};
  }

 private:
  static constexpr int kParts = 4;
  static constexpr int64_t kUnitsAtOnce = 128;

  // A narrow layer is linear. The next may read its outputs, but not their padding.
  void ThroughNarrow(const PackedLayer<T>& layer) {
    const T* bias = layer.bias;  // for the value alone
    for (T*& part : parts_) {
      Simd<T>().dots({part, 1, layer.inputs()}, layer.transposed, std::exchange(bias, nullptr),
                     {spare_, 1, layer.outputs()});
      std::swap(part, spare_);
    }
  }

  void Through(const PackedLayer<T>& layer) {
    for (T*& part : parts_) {
      Simd<T>().multiply({{part, 1, layer.inputs()}}, layer.weights, {spare_, 1, layer.outputs()},
                         Update::kOverwrite);
      std::swap(part, spare_);
    }
    const auto [value, along_j, along_k, along_both] = parts_;
    for (int64_t first = 0; first < layer.outputs(); first += kUnitsAtOnce) {
      const int64_t count = std::min(kUnitsAtOnce, layer.outputs() - first);
      T* const slopes = spare_;
      T* const curvatures = spare_ + kUnitsAtOnce;
      Simd<T>().activate(layer.activation, {layer.bias + first}, {value + first, 1, count}, slopes,
                         curvatures);
      for (int64_t index = 0, unit = first; index < count; ++index, ++unit) {
        along_both[unit] =
            slopes[index] * along_both[unit] + curvatures[index] * along_j[unit] * along_k[unit];
        along_j[unit] *= slopes[index];
        along_k[unit] *= slopes[index];
      }
    }
  }

  alignas(kAlignmentBytes) T buffers_[kParts + 1][kMaxStackWidth];
  std::array<T*, kParts> parts_;
  T* spare_ = buffers_[kParts];
};

// `function` gives the scalings around the layers, as for chain_rule.h.
template <class T>
void HessianOfLayers(const auto& function, std::span<const PackedLayer<T>> layers, const T* x,
                     T* hessian) {
  const int64_t inputs = function.inputs();
  for (int64_t j = 0; j < inputs; ++j) {
    for (int64_t k = 0; k <= j; ++k) {
      const SecondOrderRow<T> row(layers, [&](const std::array<T*, 4>& parts) {
        function.input_scaling().Scale(Matrix(x, 1, inputs), Matrix(parts[0], 1, inputs));
        parts[1][j] = parts[2][k] = 1;
      });
      for (int64_t output = 0; output < function.outputs(); ++output) {
        T* const matrix = hessian + output * inputs * inputs;
        T entry = UserCurvature(function, x, output, j, k, row.Output(output));
        SpreadNan(static_cast<T>(row.Output(output).value), &entry, 1);
        matrix[j * inputs + k] = matrix[k * inputs + j] = entry;
      }
    }
  }
}

}  // namespace uat
