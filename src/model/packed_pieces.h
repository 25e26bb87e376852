// The pieces, or the borders, of a tree in one precision and the kernels' layout. A basis is packed
// once, and a piece adds only its input scaling and the transposed weights of its last layer.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "model/piece_tree.h"
#include "network/packed.h"

namespace uat {

// A piece's input scaling. It computes what a Scaling does, to the bit, but owns nothing.
class PieceScaling {
 public:
  struct Column {
    double shift;
    double inverse;  // of the scale
    bool logarithmic;
  };

  explicit PieceScaling(std::span<const Column> columns) : columns_(columns) {}

  const Column& operator[](int64_t column) const { return columns_[column]; }

  double ScaledSlope(int64_t column, double x) const {
    return columns_[column].logarithmic ? columns_[column].inverse / x : columns_[column].inverse;
  }

  template <class From, class To>
  void ScaleRow(const From* x, To* u) const {
    for (const Column& column : columns_) {
      const double value = *x++;
      *u++ = static_cast<To>(((column.logarithmic ? std::log(value) : value) - column.shift) *
                             column.inverse);
    }
  }

  template <class From, class To>
  void Scale(Matrix<From> x, Matrix<To> u) const {
    for (int64_t row = 0; row < x.rows; ++row) ScaleRow(x[row], u[row]);
  }

 private:
  std::span<const Column> columns_;
};

template <class T>
class PackedPieces {
 public:
  PackedPieces(const PieceTree& tree, std::span<const PieceTree::Piece> pieces, int64_t width,
               std::span<const double> mixing, bool force_gemm);

  int64_t width() const { return width_; }
  int64_t basis_count() const { return std::ssize(bases_); }
  int32_t BasisOf(int32_t piece) const { return entries_[piece].basis; }

  // The hidden layers, and a last layer of zeros that only stands in for the pieces' own.
  const Packed<T>& Basis(int32_t basis) const { return bases_[basis].packed; }
  // For one row. Its last layer is to be replaced by a piece's.
  const RowPlan<T>& BasisPlan(int32_t basis) const { return *bases_[basis].plan; }
  // Both are null if there is none.
  const Packed<T>* mixing() const { return mixing_ ? &*mixing_ : nullptr; }
  const RowPlan<T>* mixing_plan() const { return mixing_plan_.get(); }

  // Over all the bases: the widest layer, and the most multiply-adds of a row.
  int64_t max_units() const { return max_units_; }
  double row_work() const { return row_work_; }

  PieceScaling InputScaling(int32_t piece) const {
    return PieceScaling(std::span(columns_).subspan(piece * inputs_, inputs_));
  }

  // A narrow layer, of whose weights only the transposed ones exist.
  PackedLayer<T> LastLayer(int32_t piece) const {
    const auto [weights, basis, units] = entries_[piece];
    const int64_t stride = RoundUp(units, kLine);
    return {.weights = {nullptr, units, width_},
            .transposed = {weights, width_, units, stride},
            .bias = weights + width_ * stride,
            .activation = {},
            .narrow = true};
  }

  // A piece's layers side by side, as the Hessian of one row wants them, with room for the mixing.
  class RowLayers {
   public:
    RowLayers(const PackedPieces& pieces, int32_t piece) {
      const std::span<const PackedLayer<T>> basis = pieces.Basis(pieces.BasisOf(piece)).layers();
      for (const PackedLayer<T>& layer : basis.first(basis.size() - 1)) Add(layer);
      Add(pieces.LastLayer(piece));
    }
    void Add(const PackedLayer<T>& layer) { std::construct_at(&layers_[count_++], layer); }
    std::span<const PackedLayer<T>> get() const { return {layers_, count_}; }

   private:
    union {  // leaves them uninitialised, as clearing them would take longer than a small piece
      PackedLayer<T> layers_[kMaxBasisLayers + 2];
    };
    size_t count_ = 0;
  };

 private:
  static constexpr int64_t kLine = kAlignmentBytes / sizeof(T);

  struct SharedLayers {
    Packed<T> packed;
    std::shared_ptr<const RowPlan<T>> plan;
  };
  struct Entry {
    T* weights;     // [width, units], then bias[width]; each row is padded with zeros
    int32_t basis;  // into bases_, which holds only those in use
    int32_t units;
  };

  int64_t SizeOfLastLayer(int64_t units) const {
    return width_ * RoundUp(units, kLine) + RoundUp(width_, kLine);
  }
  void AddBasis(const Stack& basis, bool force_gemm);
  void PackLastLayer(int32_t piece, std::span<const double> weights);

  int64_t inputs_;
  int64_t width_;
  std::vector<SharedLayers> bases_;
  std::vector<Entry> entries_;
  std::vector<PieceScaling::Column> columns_;  // [pieces, inputs]
  Arena<T> arena_;
  std::optional<Packed<T>> mixing_;
  std::shared_ptr<const RowPlan<T>> mixing_plan_;
  int64_t max_units_ = 0;
  double row_work_ = 0;
};

}  // namespace uat
