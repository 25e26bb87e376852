// One row behind an encoding, on the stack.
#include <array>

#include "base/limits.h"
#include "model/encoded.h"
#include "network/derivatives.h"
#include "network/forward.h"
#include "network/row_form.h"
#include "network/second_order_row.h"
#include "network/stack_room.h"

namespace uat {
namespace {

// The scaled features of x, their slopes along inputs j and k, and their second derivatives along
// both. The last three start as zeros.
template <class T>
void SeedFeatures(Encoded<Network> model, const T* x, int64_t j, int64_t k,
                  const std::array<T*, 4>& parts) {
  const Encoding& encoding = model.encoding;
  const Scaling& scaling = model.function.input_scaling();
  const auto [features, along_j, along_k, along_both] = parts;
  encoding.Encode(x, features);
  for (const auto& [input, slopes] : {std::pair(j, along_j), std::pair(k, along_k)}) {
    const int64_t first = encoding.offset(input);
    for (int64_t own = 0, at = first; own < encoding[input].smooth_features(); ++own, ++at) {
      const double slope = encoding[input].Slope(x[input], features + first, own);
      const double factor = scaling.ScaledSlope(at, features[at]);
      slopes[at] = static_cast<T>(factor * slope);
      if (j != k) continue;
      const double of_logarithm = scaling[at].logarithmic ? slope * slope / features[at] : 0;
      along_both[at] = static_cast<T>(
          factor * (encoding[input].Curvature(features + first, own) - of_logarithm));
    }
  }
  const Matrix<T> row(features, 1, encoding.features());
  scaling.Scale(row, row);
}

// Calls visit(output, its value and derivatives along j and k, in the user's units).
template <class T>
void ForEachSecondOrder(Encoded<Network> model, const T* x, int64_t j, int64_t k,
                        const auto& visit) {
  const Network& network = model.function;
  const SecondOrderRow<T> row(network.packed<T>().layers(), [&](const std::array<T*, 4>& parts) {
    SeedFeatures(model, x, j, k, parts);
  });
  for (int64_t output = 0; output < network.outputs(); ++output) {
    const Scaling::Column& column = network.output_scaling()[output];
    const SecondOrder v = row.Output(output);
    const double value = column.Unscaled(v.value);
    // The product makes the derivatives of a NaN value NaN.
    const double slope = column.UnscaledSlope(value) * (std::isnan(value) ? value : 1);
    const double bend = column.logarithmic ? column.scale * v.along_j * v.along_k : 0;
    visit(output,
          SecondOrder{value, slope * v.along_j, slope * v.along_k, slope * (v.along_both + bend)});
  }
}

// For a network whose slopes along all its features fit the stack.
template <class T>
[[gnu::noinline]] void JacobianThroughFeatures(Encoded<Network> model, const T* x, T* y,
                                               T* jacobian) {
  const int64_t width = model.encoding.features();
  const int64_t outputs = model.function.outputs();
  WithRoom<T, 2 * kMaxStackWidth>((outputs + 1) * (width + 1), [&](T* features) {
    T* const slopes = features + width;
    T* const values = y != nullptr ? y : slopes + outputs * width;
    model.encoding.Encode(x, features);
    JacobianRow(model.function, features, values, slopes);
    for (int64_t output = 0; output < outputs; ++output) {
      ToInputSlopes(model.encoding, x, features, slopes + output * width,
                    jacobian + output * model.encoding.inputs());
    }
    SpreadNan(values[0], jacobian, outputs * model.encoding.inputs());
  });
}

template <class T>
[[gnu::noinline]] void JacobianInputByInput(Encoded<Network> model, const T* x, T* y, T* jacobian) {
  const int64_t inputs = model.encoding.inputs();
  for (int64_t input = 0; input < inputs; ++input) {
    ForEachSecondOrder(model, x, input, input, [&](int64_t output, SecondOrder result) {
      if (y != nullptr) y[output] = static_cast<T>(result.value);
      jacobian[output * inputs + input] = static_cast<T>(result.along_j);
    });
  }
}

}  // namespace

template <class T, class Function>
void ForwardRow(Encoded<Function> model, const T* x, T* y) noexcept {
  std::array<T, kMaxStackWidth> features;
  model.encoding.Encode(x, features.data());
  ForwardRow(model.function, features.data(), y);
}

template <class T>
void JacobianRow(Encoded<Network> model, const T* x, T* y, T* jacobian) noexcept {
  // The slopes along all the features must fit the stack beside what the network's own call takes.
  const int64_t most =
      model.function.row_form<T>().JacobianNeedsRoom() ? kMaxStackWidth / 4 : 2 * kMaxStackWidth;
  if ((model.function.outputs() + 1) * (model.encoding.features() + 1) <= most) {
    JacobianThroughFeatures(model, x, y, jacobian);
  } else {
    JacobianInputByInput(model, x, y, jacobian);
  }
}

template <class T>
void HessianRow(Encoded<Network> model, const T* x, T* hessian) noexcept {
  const int64_t inputs = model.encoding.inputs();
  for (int64_t j = 0; j < inputs; ++j) {
    for (int64_t k = 0; k <= j; ++k) {
      ForEachSecondOrder(model, x, j, k, [&](int64_t output, SecondOrder result) {
        T* const matrix = hessian + output * inputs * inputs;
        matrix[j * inputs + k] = matrix[k * inputs + j] = static_cast<T>(result.along_both);
      });
    }
  }
}

template <class T>
void JacobianRow(Encoded<Pieces> model, const T* x, T* y, T* jacobian) noexcept {
  std::array<T, kMaxPieceInputs> features;
  model.encoding.Encode(x, features.data());
  JacobianRow(model.function, features.data(), y, jacobian);
}

template <class T>
void HessianRow(Encoded<Pieces> model, const T* x, T* hessian) noexcept {
  std::array<T, kMaxPieceInputs> features;
  model.encoding.Encode(x, features.data());
  HessianRow(model.function, features.data(), hessian);
}

template <class T>
void JacobianRow(Encoded<OutputGroups> model, const T* x, T* y, T* jacobian) noexcept {
  const int64_t size = model.encoding.inputs();
  model.function.ForEachGroup([&]<class Function>(const Function& function, int64_t first) {
    JacobianRow(Encoded<Function>{model.encoding, function}, x, y != nullptr ? y + first : y,
                jacobian + first * size);
  });
  if (y != nullptr) model.function.Reorder(y, 1);
  model.function.Reorder(jacobian, size);
}

template <class T>
void HessianRow(Encoded<OutputGroups> model, const T* x, T* hessian) noexcept {
  const int64_t size = model.encoding.inputs() * model.encoding.inputs();
  model.function.ForEachGroup([&]<class Function>(const Function& function, int64_t first) {
    HessianRow(Encoded<Function>{model.encoding, function}, x, hessian + first * size);
  });
  model.function.Reorder(hessian, size);
}

template void ForwardRow(Encoded<Network>, const float*, float*) noexcept;
template void ForwardRow(Encoded<Network>, const double*, double*) noexcept;
template void ForwardRow(Encoded<Pieces>, const float*, float*) noexcept;
template void ForwardRow(Encoded<Pieces>, const double*, double*) noexcept;
template void ForwardRow(Encoded<OutputGroups>, const float*, float*) noexcept;
template void ForwardRow(Encoded<OutputGroups>, const double*, double*) noexcept;
template void JacobianRow(Encoded<Network>, const float*, float*, float*) noexcept;
template void JacobianRow(Encoded<Network>, const double*, double*, double*) noexcept;
template void JacobianRow(Encoded<Pieces>, const float*, float*, float*) noexcept;
template void JacobianRow(Encoded<Pieces>, const double*, double*, double*) noexcept;
template void JacobianRow(Encoded<OutputGroups>, const float*, float*, float*) noexcept;
template void JacobianRow(Encoded<OutputGroups>, const double*, double*, double*) noexcept;
template void HessianRow(Encoded<Network>, const float*, float*) noexcept;
template void HessianRow(Encoded<Network>, const double*, double*) noexcept;
template void HessianRow(Encoded<Pieces>, const float*, float*) noexcept;
template void HessianRow(Encoded<Pieces>, const double*, double*) noexcept;
template void HessianRow(Encoded<OutputGroups>, const float*, float*) noexcept;
template void HessianRow(Encoded<OutputGroups>, const double*, double*) noexcept;

}  // namespace uat
