// The inputs that give a target.
#include "analysis/solve.h"

#include "boundary.h"

using namespace uat;
using namespace uat::capi;

namespace {

// The guard takes no allocation, lock or thread-local storage unless the call fails.
template <class T>
uat_status SolveFor(const char* call, const uat_model* model, const T* target, const T* start,
                    int64_t rows, const int64_t* unknowns, const int64_t* outputs, int64_t count,
                    const double* tolerance, T* x, int32_t* solved) {
  return Guarded(call, [&] {
    const Model& function = Unwrap(model);
    const System system{Array("unknowns", unknowns, count), OptionalArray(outputs, count),
                        OptionalArray(tolerance, count)};
    RequireSolvable(function, system);
    const Matrix<const T> targets = Rows("target", target, rows, count);
    const Matrix<const T> starts = Rows("start", start, rows, function.inputs());
    const Matrix<T> results = Rows("x", x, rows, function.inputs());
    Solve(function, system, targets, starts, results, Array("solved", solved, rows));
  });
}

}  // namespace

uat_status uat_solve(const uat_model* model, const double* target, const double* start,
                     int64_t rows, const int64_t* unknowns, const int64_t* outputs, int64_t count,
                     const double* tolerance, double* x, int32_t* solved) {
  return SolveFor(__func__, model, target, start, rows, unknowns, outputs, count, tolerance, x,
                  solved);
}

uat_status uat_solve_f32(const uat_model* model, const float* target, const float* start,
                         int64_t rows, const int64_t* unknowns, const int64_t* outputs,
                         int64_t count, const double* tolerance, float* x, int32_t* solved) {
  return SolveFor(__func__, model, target, start, rows, unknowns, outputs, count, tolerance, x,
                  solved);
}
