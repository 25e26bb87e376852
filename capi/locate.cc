// Where a row lies: in the domain or not, near the data or not, in which region, and in which
// piece.
#include "boundary.h"
#include "model/evaluate.h"
#include "model/support.h"

using namespace uat;
using namespace uat::capi;

namespace {

template <class T>
uat_status Locate(const char* call,
                  void (*locate)(const Model&, Matrix<const T>, std::span<int32_t>),
                  const uat_model* model, const T* x, int64_t rows, const char* name,
                  int32_t* result) {
  return Guarded(call, [&] {
    const Model& function = Unwrap(model);
    const Matrix<const T> inputs = Rows("x", x, rows, function.inputs());
    locate(function, inputs, Array(name, result, rows));
  });
}

}  // namespace

uat_status uat_in_domain(const uat_model* model, const double* x, int64_t rows, int32_t* inside) {
  return Locate(__func__, InDomain<double>, model, x, rows, "inside", inside);
}

uat_status uat_in_domain_f32(const uat_model* model, const float* x, int64_t rows,
                             int32_t* inside) {
  return Locate(__func__, InDomain<float>, model, x, rows, "inside", inside);
}

uat_status uat_in_support(const uat_model* model, const double* x, int64_t rows, int32_t* inside) {
  return Locate(__func__, InSupport<double>, model, x, rows, "inside", inside);
}

uat_status uat_in_support_f32(const uat_model* model, const float* x, int64_t rows,
                              int32_t* inside) {
  return Locate(__func__, InSupport<float>, model, x, rows, "inside", inside);
}

uat_status uat_region(const uat_model* model, const double* x, int64_t rows, int32_t* labels) {
  return Locate(__func__, RegionLabels<double>, model, x, rows, "labels", labels);
}

uat_status uat_region_f32(const uat_model* model, const float* x, int64_t rows, int32_t* labels) {
  return Locate(__func__, RegionLabels<float>, model, x, rows, "labels", labels);
}

uat_status uat_piece_index(const uat_model* model, const double* x, int64_t rows,
                           int32_t* indices) {
  return Locate(__func__, PieceIndices<double>, model, x, rows, "indices", indices);
}
