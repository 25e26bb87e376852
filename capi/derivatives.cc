// Derivatives with respect to the inputs.
#include "boundary.h"
#include "model/evaluate.h"

using namespace uat;
using namespace uat::capi;

namespace {

template <class T>
[[gnu::noinline]] uat_status AnyJacobianOf(const char* call, const uat_model* model, const T* x,
                                           int64_t rows, T* y, T* jacobian) {
  if (const Model* small = StackModel(model, x, rows, jacobian)) {
    small->Visit([&](const auto& function) { JacobianRow(function, x, y, jacobian); });
    return UAT_OK;
  }
  return Guarded(call, [&] {
    const Model& function = Unwrap(model);
    const Matrix<const T> inputs = Rows("x", x, rows, function.inputs());
    Jacobian(function, inputs, Matrix(y, rows, function.outputs()),
             Rows("jacobian", jacobian, rows, function.outputs() * function.inputs()));
  });
}

template <class T>
uat_status JacobianOf(const char* call, const uat_model* model, const T* x, int64_t rows, T* y,
                      T* jacobian) {
  const Network* const network = StackNetwork(model, x, rows, jacobian);
  if (network == nullptr) return AnyJacobianOf(call, model, x, rows, y, jacobian);
  JacobianRow(*network, x, y, jacobian);
  return UAT_OK;
}

template <class T>
uat_status HessianOf(const char* call, const uat_model* model, const T* x, int64_t rows,
                     T* hessian) {
  if (const Model* small = StackModel(model, x, rows, hessian)) {
    small->Visit([&](const auto& function) { HessianRow(function, x, hessian); });
    return UAT_OK;
  }
  return Guarded(call, [&] {
    const Model& function = Unwrap(model);
    const Matrix<const T> inputs = Rows("x", x, rows, function.inputs());
    Hessian(
        function, inputs,
        Rows("hessian", hessian, rows, function.outputs() * function.inputs() * function.inputs()));
  });
}

}  // namespace

uat_status uat_jacobian(const uat_model* model, const double* x, int64_t rows, double* y,
                        double* jacobian) {
  return JacobianOf(__func__, model, x, rows, y, jacobian);
}

uat_status uat_jacobian_f32(const uat_model* model, const float* x, int64_t rows, float* y,
                            float* jacobian) {
  return JacobianOf(__func__, model, x, rows, y, jacobian);
}

uat_status uat_hessian(const uat_model* model, const double* x, int64_t rows, double* hessian) {
  return HessianOf(__func__, model, x, rows, hessian);
}

uat_status uat_hessian_f32(const uat_model* model, const float* x, int64_t rows, float* hessian) {
  return HessianOf(__func__, model, x, rows, hessian);
}
