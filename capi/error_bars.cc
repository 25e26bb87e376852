// Standard deviations and intervals.
#include "model/error_bars.h"

#include "boundary.h"

using namespace uat;
using namespace uat::capi;

namespace {

template <class T>
uat_status Deviations(const char* call, const uat_model* model, const T* x, int64_t rows,
                      T* deviations) {
  if (IsOneRow(model, x, rows, deviations) && StandardDeviationRow(model->model, x, deviations)) {
    return UAT_OK;
  }
  return Guarded(call, [&] {
    const Model& function = Unwrap(model);
    const Matrix<const T> inputs = Rows("x", x, rows, function.inputs());
    StandardDeviations<T>(function, inputs,
                          Rows("deviations", deviations, rows, function.outputs()));
  });
}

template <class T>
uat_status IntervalsAt(const char* call, const uat_model* model, const T* x, int64_t rows,
                       double level, T* low, T* high) {
  if (IsOneRow(model, x, rows, low) && high != nullptr &&
      IntervalRow(model->model, x, level, low, high)) {
    return UAT_OK;
  }
  return Guarded(call, [&] {
    const Model& function = Unwrap(model);
    const Matrix<const T> inputs = Rows("x", x, rows, function.inputs());
    const Matrix<T> lows = Rows("low", low, rows, function.outputs());
    Intervals<T>(function, inputs, level, lows, Rows("high", high, rows, function.outputs()));
  });
}

}  // namespace

uat_status uat_std(const uat_model* model, const double* x, int64_t rows, double* deviations) {
  return Deviations(__func__, model, x, rows, deviations);
}

uat_status uat_std_f32(const uat_model* model, const float* x, int64_t rows, float* deviations) {
  return Deviations(__func__, model, x, rows, deviations);
}

uat_status uat_interval(const uat_model* model, const double* x, int64_t rows, double level,
                        double* low, double* high) {
  return IntervalsAt(__func__, model, x, rows, level, low, high);
}

uat_status uat_interval_f32(const uat_model* model, const float* x, int64_t rows, double level,
                            float* low, float* high) {
  return IntervalsAt(__func__, model, x, rows, level, low, high);
}
