// The SIMD kernels. simd/target.cc is compiled once for each target, and one is chosen at load.
//
// A "padded" matrix has PaddedStride's stride and aligned rows, and the kernels read and write its
// rows in whole vectors.
#pragma once

#include <span>

#include "base/activation.h"
#include "base/matrix.h"
#include "kernels/blas.h"
#include "kernels/cpu.h"

namespace uat {

// A layer as the kernels want it. The padding of `weights` and `bias` repeats the last unit, so
// that it is finite whenever a real unit is, and the padding of `transposed` is zero.
template <class T>
struct PackedLayer {
  Matrix<T> weights;     // [in, out], padded
  Matrix<T> transposed;  // [out, in], padded
  T* bias = nullptr;     // [out], padded; zeros if the layer has none
  Activation activation;
  // A linear last layer with few outputs, after another. It takes dot products with `transposed`,
  // and its outputs are not padded.
  bool narrow = false;

  int64_t inputs() const { return weights.rows; }
  int64_t outputs() const { return weights.columns; }
};

// left·right + bias, where `right` is padded. Without the factors, the product is already in the
// tile.
template <class T>
struct WeightedSums {
  const T* bias;  // one for each column, padded, or else one for each row
  bool bias_by_row = false;
  Matrix<const T> left = {};
  Matrix<const T> right = {};
};

// A narrow layer's part in a backward pass.
template <class T>
struct NarrowGradients {
  Matrix<const T> deltas;      // [rows, out]
  Matrix<const T> transposed;  // the weights
  Matrix<T> weight_sums;       // laid out as `transposed`
  T* bias_sums;
};

// v → (v - before)·factor + after, in double, with one of each constant for each column. Each array
// goes on round the columns for kRepeatedColumns more.
struct ColumnMaps {
  static constexpr int64_t kRepeatedColumns = kAlignmentBytes / sizeof(double);
  int64_t columns;
  const double* before;
  const double* factor;
  const double* after;
};

// The constants of one step of AdamW.
struct AdamWStep {
  double beta1;
  double beta2;
  double keep;  // the part of each parameter that weight decay leaves
  double rate;
  double epsilon;
};

template <class T>
struct RowPlan;

constexpr int kDotRows = 4;

template <class T>
struct SimdKernels {
  int64_t lanes;

  // values = activation(sums), padded. The first and second derivatives go to arrays of
  // the same layout, unless those are null; there are no curvatures without slopes.
  void (*activate)(Activation activation, const WeightedSums<T>& sums, Matrix<T> values, T* slopes,
                   T* curvatures);

  // As Gemm, for a padded right factor and product.
  void (*multiply)(Factor<T> left, Matrix<const T> right, Matrix<T> product, Update update);

  // product = left·rightᵀ + bias, for padded factors. The bias may be null.
  void (*dots)(Matrix<const T> left, Matrix<const T> right, const T* bias, Matrix<T> product);

  // product = right·leftᵀ, which is written in blocks of kDotRows columns. `right` is padded, and
  // `left` need only be a vector wide. Prefetches as many values as `left` has, from `next` on.
  // Null with one lane, where nothing is lost to padding.
  void (*transposed_dots)(Matrix<const T> left, Matrix<const T> right, Matrix<T> product,
                          const T* next);

  // As dots, where each row has a right factor of its own, at its entry of `starts`: padded
  // rows that are `stride` apart, and then the bias.
  void (*row_dots)(Matrix<const T> left, const T* const* starts, int64_t stride, Matrix<T> product);

  // Neither need be padded.
  void (*transpose)(Matrix<const T> from, Matrix<T> to);

  // Maps rows that have no gaps between them. `to` may be `from`.
  void (*map_columns)(const ColumnMaps& maps, const T* from, int64_t rows, T* to);

  // values *= factors, then sums += each row of values. All are padded, `factors` has the layout of
  // `values`, and either array may be null.
  void (*scale_and_sum)(Matrix<T> values, const T* factors, T* sums);

  // Each row of `products` is, or gains, the flattened outer product of that row of the factors.
  void (*outer)(Matrix<const T> left, Matrix<const T> right, Matrix<T> products, Update update);

  // Adds to the narrow layer's sums, for which `values` are its inputs. Replaces those by
  // deltas·weightsᵀ, and then does as scale_and_sum.
  void (*pull_narrow)(const NarrowGradients<T>& narrow, Matrix<T> values, const T* factors,
                      T* sums);

  // Updates the padded parameters and their two moments, and sets the gradient to zero. All four
  // have one layout.
  void (*adamw)(const AdamWStep& step, Matrix<T> parameters, T* gradient, T* first, T* second);

  // See row_plan.h.
  RowPlan<T> (*plan_row)(std::span<const PackedLayer<T>> layers);
};

struct SimdTable {
  SimdKernels<float> floats;
  SimdKernels<double> doubles;
};

extern const SimdTarget simd_target;
extern const SimdTable simd_table;

template <class T>
const SimdKernels<T>& Simd() {
  if constexpr (std::is_same_v<T, float>) {
    return simd_table.floats;
  } else {
    return simd_table.doubles;
  }
}

}  // namespace uat
