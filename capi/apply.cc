// Evaluating.
#include "boundary.h"
#include "model/evaluate.h"
#include "network/row_form.h"

using namespace uat;
using namespace uat::capi;

namespace {

template <class T>
[[gnu::noinline]] uat_status ApplyAny(const char* call, const uat_model* model, const T* x,
                                      int64_t rows, T* y) {
  if (const Model* small = StackModel(model, x, rows, y)) {
    small->Visit([&](const auto& function) { ForwardRow(function, x, y); });
    return UAT_OK;
  }
  return Guarded(call, [&] {
    const Model& function = Unwrap(model);
    const Matrix<const T> inputs = Rows("x", x, rows, function.inputs());
    Forward(function, inputs, Rows("y", y, rows, function.outputs()));
  });
}

// The usual row of a plain model goes straight to its kernel.
template <class T>
uat_status Apply(const char* call, const uat_model* model, const T* x, int64_t rows, T* y) {
  const Network* const network = StackNetwork(model, x, rows, y);
  if (network == nullptr || !network->row_form<T>().PlanSuffices(x)) [[unlikely]] {
    return ApplyAny(call, model, x, rows, y);
  }
  static_assert(static_cast<uat_status>(RowStatus::kDone) == UAT_OK);
  return static_cast<uat_status>(network->row_form<T>().plan().Apply(x, y));
}

}  // namespace

uat_status uat_apply(const uat_model* model, const double* x, int64_t rows, double* y) {
  return Apply(__func__, model, x, rows, y);
}

uat_status uat_apply_f32(const uat_model* model, const float* x, int64_t rows, float* y) {
  return Apply(__func__, model, x, rows, y);
}
