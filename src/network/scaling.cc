#include "network/scaling.h"

#include "kernels/simd.h"

namespace uat {
namespace {

// The arrays of constants, in their order.
enum ScalingArray { kInverseScales, kScales, kShifts, kZeros, kScalingArrays };

template <class Constants>
auto ArraysOf(Constants& constants) {
  return Matrix(constants.data(), kScalingArrays, std::ssize(constants) / kScalingArrays);
}

}  // namespace

Scaling::Scaling(std::vector<Column> columns)
    : columns_(std::move(columns)),
      constants_(kScalingArrays * (columns_.size() + ColumnMaps::kRepeatedColumns)) {
  const Matrix<double> arrays = ArraysOf(constants_);
  for (int64_t index = 0; index < std::ssize(columns_); ++index) {
    const Column& column = columns_[index];
    if (!std::isfinite(column.shift) || !std::isfinite(column.scale)) {
      Fail(Fault::kInvalidData, "column ", index, " has shift ", column.shift, " and scale ",
           column.scale, "; both must be finite");
    }
    for (int64_t at = index; at < arrays.columns; at += std::ssize(columns_)) {
      arrays[kInverseScales][at] = 1 / column.scale;
      arrays[kScales][at] = column.scale;
      arrays[kShifts][at] = column.shift;
    }
    identity_ &= column == Column{};
    any_logarithmic_ |= column.logarithmic;
  }
}

template <class T>
Matrix<const T> Scaling::ScaleTile(Matrix<const T> x, T* room) const {
  const Matrix<T> u(room, x.rows, x.columns);
  const bool by_vectors = x.stride == x.columns;
  if (by_vectors) {
    const Matrix<const double> arrays = ArraysOf(constants_);
    Simd<T>().map_columns({x.columns, arrays[kShifts], arrays[kInverseScales], arrays[kZeros]},
                          x.data, x.rows, room);
    if (!any_logarithmic_) return u;
  }
  for (int64_t index = 0; index < x.columns; ++index) {
    if (by_vectors && !columns_[index].logarithmic) continue;
    ScaleColumn(index, x.Columns(index, 1), u.Columns(index, 1));
  }
  return u;
}

template <class T>
void Scaling::UnscaleTile(Matrix<const T> u, Matrix<T> x) const {
  if (!identity_ && (any_logarithmic_ || x.stride != x.columns)) {
    Unscale(u, x);
    return;
  }
  if (u.data != x.data) Copy(u, x);
  if (identity_) return;
  const Matrix<const double> arrays = ArraysOf(constants_);
  Simd<T>().map_columns({x.columns, arrays[kZeros], arrays[kScales], arrays[kShifts]}, x.data,
                        x.rows, x.data);
}

template Matrix<const float> Scaling::ScaleTile(Matrix<const float>, float*) const;
template Matrix<const double> Scaling::ScaleTile(Matrix<const double>, double*) const;
template void Scaling::UnscaleTile(Matrix<const float>, Matrix<float>) const;
template void Scaling::UnscaleTile(Matrix<const double>, Matrix<double>) const;

}  // namespace uat
