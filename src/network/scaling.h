// The map between a user's columns and the layers' coordinates.
#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/matrix.h"

namespace uat {

// A user's value x stands for u = (g(x) - shift) / scale, where g is the identity or the logarithm.
// Inputs go from x to u, and outputs back. Both are computed in double whatever the precision, so
// that a large shift costs a float call no digits.
class Scaling {
 public:
  struct Column {
    double shift = 0;
    double scale = 1;
    bool logarithmic = false;

    double Scaled(double x) const {
      return ((logarithmic ? std::log(x) : x) - shift) * (1 / scale);
    }
    double Unscaled(double u) const {
      return logarithmic ? std::exp(u * scale + shift) : u * scale + shift;
    }
    // du/dx at x, and dx/du there.
    double ScaledSlope(double x) const { return logarithmic ? 1 / scale / x : 1 / scale; }
    double UnscaledSlope(double x) const { return logarithmic ? scale * x : scale; }

    bool operator==(const Column&) const = default;
  };

  explicit Scaling(int64_t columns) : Scaling(std::vector<Column>(columns)) {}
  explicit Scaling(std::vector<Column> columns);

  const std::vector<Column>& columns() const { return columns_; }
  const Column& operator[](int64_t column) const { return columns_[column]; }
  bool identity() const { return identity_; }
  bool any_logarithmic() const { return any_logarithmic_; }

  // As the column's, with no division.
  double ScaledSlope(int64_t column, double x) const {
    return columns_[column].logarithmic ? Inverse(column) / x : Inverse(column);
  }

  template <class From, class To>
  void Scale(Matrix<From> x, Matrix<To> u) const {
    for (int64_t index = 0; index < x.columns; ++index) {
      ScaleColumn(index, x.Columns(index, 1), u.Columns(index, 1));
    }
  }

  // `u` and `x` may be the same matrix.
  template <class From, class To>
  void Unscale(Matrix<From> u, Matrix<To> x) const {
    for (int64_t index = 0; index < u.columns; ++index) {
      UnscaleColumn(index, u.Columns(index, 1), x.Columns(index, 1));
    }
  }

  // The same two for a tile, by the SIMD kernels if its rows have no gaps between them. Those of
  // the scaled copy in `room` have none.
  template <class T>
  Matrix<const T> ScaleTile(Matrix<const T> x, T* room) const;
  template <class T>
  void UnscaleTile(Matrix<const T> u, Matrix<T> x) const;

  // Fails with the place of the first value that is not finite, or has no logarithm but needs one.
  template <class T>
  void RequireScalable(std::string_view name, Matrix<T> x) const {
    RequireFinite(name, x);
    for (int64_t row = 0; any_logarithmic_ && row < x.rows; ++row) {
      for (int64_t index = 0; index < x.columns; ++index) {
        if (!columns_[index].logarithmic || x[row][index] > 0) continue;
        Fail(Fault::kInvalidData, name, " has ", x[row][index], " at row ", row, ", column ", index,
             " (counting from 0); a logarithmic column must be positive");
      }
    }
  }

 private:
  double Inverse(int64_t column) const { return constants_[column]; }

  template <class From, class To>
  [[gnu::always_inline]] void ScaleColumn(int64_t index, Matrix<From> x, Matrix<To> u) const {
    const Column column = columns_[index];
    const double inverse = Inverse(index);
    for (int64_t row = 0; row < x.rows; ++row) {
      const double value = *x[row];
      *u[row] = static_cast<To>(((column.logarithmic ? std::log(value) : value) - column.shift) *
                                inverse);
    }
  }

  template <class From, class To>
  [[gnu::always_inline]] void UnscaleColumn(int64_t index, Matrix<From> u, Matrix<To> x) const {
    const Column column = columns_[index];
    for (int64_t row = 0; row < u.rows; ++row) *x[row] = static_cast<To>(column.Unscaled(*u[row]));
  }

  std::vector<Column> columns_;
  std::vector<double> constants_;  // the arrays of ColumnMaps, with the inverse scales first
  bool identity_ = true;
  bool any_logarithmic_ = false;
};

}  // namespace uat
