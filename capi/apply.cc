// Evaluating.
#include "boundary.h"
#include "model/evaluate.h"

using namespace uat;
using namespace uat::capi;

namespace {

template <class T>
[[gnu::noinline]] uat_status ApplyRows(const char* call, const uat_model* model, const T* x,
                                       int64_t rows, T* y) {
  return Guarded(call, [&] {
    const Model& function = Unwrap(model);
    const Matrix<const T> inputs = Rows("x", x, rows, function.inputs());
    Forward(function, inputs, Rows("y", y, rows, function.outputs()));
  });
}

template <class T>
uat_status Apply(const char* call, const uat_model* model, const T* x, int64_t rows, T* y) {
  if (const Network* network = StackNetwork(model, x, rows, y)) [[likely]] {
    ForwardRow(*network, x, y);
  } else if (const Model* other = StackModel(model, x, rows, y)) {
    other->Visit([&](const auto& function) { ForwardRow(function, x, y); });
  } else {
    return ApplyRows(call, model, x, rows, y);
  }
  return UAT_OK;
}

}  // namespace

uat_status uat_apply(const uat_model* model, const double* x, int64_t rows, double* y) {
  return Apply(__func__, model, x, rows, y);
}

uat_status uat_apply_f32(const uat_model* model, const float* x, int64_t rows, float* y) {
  return Apply(__func__, model, x, rows, y);
}
