// A network's layers in one precision and the kernels' layout, and the products with them.
#pragma once

#include <span>
#include <vector>

#include "base/matrix.h"
#include "kernels/simd.h"
#include "network/architecture.h"

namespace uat {

template <class T>
class Packed {
 public:
  Packed(const Architecture& architecture, std::span<const double> parameters,
         bool force_gemm = false);

  // Allocates nothing.
  void Refresh(const Architecture& architecture, std::span<const double> parameters) noexcept;

  std::span<const PackedLayer<T>> layers() const { return layers_; }
  const PackedLayer<T>& operator[](int64_t layer) const { return layers_[layer]; }
  int64_t depth() const { return std::ssize(layers_); }
  int64_t inputs() const { return layers_.front().inputs(); }
  int64_t outputs() const { return layers_.back().outputs(); }
  bool force_gemm() const { return force_gemm_; }

  // How many rows to take at a time, and about how many multiply-adds one row costs.
  int64_t tile_rows() const { return tile_rows_; }
  double row_work() const { return row_work_; }

  // A tile for a layer's outputs: padded, unless the layer is narrow.
  Matrix<T> TakeOutputs(Arena<T>& arena, int64_t rows, int64_t layer) const;
  // The room for one such tile for each layer.
  int64_t SizeOfAllOutputs(int64_t rows) const;

  // outputs = activation(inputs·weights + bias). See SimdKernels::activate for the derivatives,
  // which a narrow layer leaves alone.
  void Forward(int64_t layer, Matrix<const T> inputs, Matrix<T> outputs, T* slopes = nullptr,
               T* curvatures = nullptr) const;
  // The same on tiles that are transposed, [units, rows] and padded, so that no lane goes to
  // padding a layer.
  void ForwardColumns(int64_t layer, Matrix<const T> inputs, Matrix<T> outputs) const;
  // Whether those are faster for this many rows.
  bool PrefersColumns(int64_t rows) const;
  // Whether the first layer then does best to take dot products with the rows where they lie.
  bool PrefersDots() const;

  // outputs = inputs·weights.
  void Push(int64_t layer, Matrix<const T> inputs, Matrix<T> outputs) const;
  // inputs = outputs·weightsᵀ, where `inputs` is padded.
  void Pull(int64_t layer, Matrix<const T> outputs, Matrix<T> inputs) const;

  // As Gemm, for a padded right factor and product, by BLAS or by our own kernel, whichever is
  // faster.
  void Multiply(Factor<T> left, Matrix<const T> right, Matrix<T> product, Update update) const;

 private:
  void Activate(Activation activation, WeightedSums<T> sums, Matrix<T> outputs, T* slopes,
                T* curvatures) const;

  Arena<T> arena_;
  std::vector<PackedLayer<T>> layers_;
  bool force_gemm_;
  int64_t tile_rows_;
  double row_work_ = 0;
};

}  // namespace uat
