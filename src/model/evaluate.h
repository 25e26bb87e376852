// A model's values and derivatives, in the user's units. The shapes are those of
// network/forward.h and network/derivatives.h.
#pragma once

#include <vector>

#include "model/locate.h"
#include "model/model.h"
#include "network/derivatives.h"
#include "network/forward.h"

namespace uat {

template <class T>
void Forward(const Model& model, ConstMatrix<T> x, Matrix<T> y) {
  model.Visit([&](const auto& function) { Forward(function, x, y); });
}

// The outputs, row after row.
template <class T>
std::vector<T> Predictions(const Model& model, Matrix<const T> x) {
  std::vector<T> y(x.rows * model.outputs());
  Forward(model, x, Matrix(y.data(), x.rows, model.outputs()));
  return y;
}

template <class T>
void Jacobian(const Model& model, ConstMatrix<T> x, Matrix<T> y, Matrix<T> jacobians) {
  model.Visit([&](const auto& function) { Jacobian(function, x, y, jacobians); });
}

template <class T>
void Hessian(const Model& model, ConstMatrix<T> x, Matrix<T> hessians) {
  model.Visit([&](const auto& function) { Hessian(function, x, hessians); });
}

}  // namespace uat
