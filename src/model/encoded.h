// The values and derivatives of a function behind an encoding, in the user's columns.
//
// Derivatives follow the chain rule through each input's smooth features, and so are 0 along a
// category or a gap. `Function` is a Network or OutputGroups, or has Pieces if the encoding is one
// to one. The shapes are those of network/forward.h and network/derivatives.h.
#pragma once

#include "model/encoding.h"
#include "model/output_groups.h"
#include "model/pieces.h"

namespace uat {

template <class Function>
struct Encoded {
  const Encoding& encoding;
  const Function& function;
};

// Several rows fail at an index that is no label's. One row gives NaN there, as on the stack.
template <class T, class Function>
void Forward(Encoded<Function> model, ConstMatrix<T> x, Matrix<T> y);
template <class T, class Function>
void Jacobian(Encoded<Function> model, ConstMatrix<T> x, Matrix<T> y, Matrix<T> jacobians);
template <class T, class Function>
void Hessian(Encoded<Function> model, ConstMatrix<T> x, Matrix<T> hessians);

// One row of a function that fits the stack. `y` may be null for the Jacobian.
template <class T, class Function>
void ForwardRow(Encoded<Function> model, const T* x, T* y) noexcept;
template <class T>
void JacobianRow(Encoded<Network> model, const T* x, T* y, T* jacobian) noexcept;
template <class T>
void JacobianRow(Encoded<Pieces> model, const T* x, T* y, T* jacobian) noexcept;
template <class T>
void JacobianRow(Encoded<OutputGroups> model, const T* x, T* y, T* jacobian) noexcept;
template <class T>
void HessianRow(Encoded<Network> model, const T* x, T* hessian) noexcept;
template <class T>
void HessianRow(Encoded<Pieces> model, const T* x, T* hessian) noexcept;
template <class T>
void HessianRow(Encoded<OutputGroups> model, const T* x, T* hessian) noexcept;

// One output's slopes along the inputs, from those along the features.
template <class T>
void ToInputSlopes(const Encoding& encoding, const T* x, const T* features, const T* along_features,
                   T* along_inputs) noexcept {
  for (int64_t index = 0; index < encoding.inputs(); ++index) {
    const InputEncoding& input = encoding[index];
    const int64_t first = encoding.offset(index);
    double sum = 0;
    for (int64_t feature = 0; feature < input.smooth_features(); ++feature) {
      sum += input.Slope(x[index], features + first, feature) * along_features[first + feature];
    }
    along_inputs[index] = static_cast<T>(sum);
  }
}

}  // namespace uat
