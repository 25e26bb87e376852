// Evaluating on transposed tiles, [units, rows].
//
// The lanes of a vector then hold rows, so none goes to padding a layer of few units. The price is
// moving the inputs into that layout. A first layer with few units and many inputs avoids it, by
// taking dot products with the rows where they lie. Packed weighs the three ways.
#pragma once

#include <array>
#include <utility>

#include "network/forward.h"

namespace uat {

// One thread's memory, as for Evaluator.
template <class T>
class ColumnEvaluator {
 public:
  // Whole panels of a GEMM: as many as stay in the first-level cache, since each tile costs some
  // calls.
  static int64_t TileRows(const Packed<T>& packed) {
    const std::array<int64_t, 2> widths = BufferWidths(packed);
    const int64_t units = (packed.PrefersDots() ? 0 : packed.inputs()) + widths[0] + widths[1];
    return std::clamp<int64_t>(kTileBytes / (units * kPanelBytes), 1, kMostPanels) * kPanelRows;
  }

  ColumnEvaluator(const Packed<T>& packed, int64_t rows)
      : packed_(packed), by_dots_(packed.PrefersDots()) {
    const int64_t step = by_dots_ ? kDotRows : Simd<T>().lanes;
    const auto row_bytes = static_cast<int64_t>(packed.inputs() * sizeof(T));
    strip_rows_ = RoundUp(CeilDivide(kStripBytes, row_bytes), step);
    const int64_t strip_size = std::min(rows, strip_rows_) * packed.inputs();
    const int64_t inputs = by_dots_ ? 0 : packed.inputs();
    const std::array<int64_t, 2> widths = BufferWidths(packed);
    arena_ = Arena<T>(Arena<T>::SizeOf(1, strip_size) +
                      Arena<T>::SizeOf(inputs + widths[0] + widths[1], rows));
    strip_ = arena_.Take(1, strip_size).data;
    inputs_ = arena_.Take(inputs, rows);
    buffers_ = {arena_.Take(widths[0], rows), arena_.Take(widths[1], rows)};
    const Matrix<T> first = by_dots_ ? buffers_[0] : inputs_;
    std::fill_n(first.data, first.rows * first.stride, T{0});  // for the padding
  }

  void Apply(const Network& network, Matrix<const T> x, Matrix<T> y) const {
    Matrix<T> tile = by_dots_ ? Outputs(0, x.rows) : inputs_.Columns(0, x.rows);
    Read(network.input_scaling(), x, tile);
    if (by_dots_) {
      Simd<T>().activate(packed_[0].activation, {packed_[0].bias, true}, tile, nullptr, nullptr);
    }
    for (int64_t layer = by_dots_ ? 1 : 0; layer < packed_.depth(); ++layer) {
      const Matrix<T> next = Outputs(layer, x.rows);
      packed_.ForwardColumns(layer, std::exchange(tile, next), next);
    }
    Simd<T>().transpose(tile, y);
    network.output_scaling().UnscaleTile<T>(y, y);
  }

 private:
  static constexpr int64_t kTileBytes = 32 << 10;
  static constexpr int64_t kPanelBytes = 256;
  static constexpr int64_t kPanelRows = kPanelBytes / sizeof(T);
  static constexpr int64_t kMostPanels = 4;
  // The inputs are read in strips of about this size, and each is on its way from memory during the
  // work on the one before. Longer strips make the requests queue, and shorter ones cost more
  // calls.
  static constexpr int64_t kStripBytes = 8 << 10;

  Matrix<T> Outputs(int64_t layer, int64_t rows) const {
    return buffers_[layer % 2].Rows(0, packed_[layer].outputs()).Columns(0, rows);
  }

  // Fills the tile with the scaled inputs, or with the first layer's products.
  void Read(const Scaling& scaling, Matrix<const T> x, Matrix<T> tile) const {
    Prefetch(x.Rows(0, strip_rows_));
    for (int64_t first = 0; first < x.rows; first += strip_rows_) {
      const Matrix<const T> next = x.Rows(std::min(first + strip_rows_, x.rows), strip_rows_);
      Matrix<const T> strip = x.Rows(first, strip_rows_);
      if (!scaling.identity()) strip = scaling.ScaleTile(strip, strip_);
      if (by_dots_) {
        Simd<T>().transposed_dots(strip, packed_[0].transposed, tile.Columns(first, strip.rows),
                                  next.data);
      } else {
        Prefetch(next);
        Simd<T>().transpose(strip, tile.Columns(first, strip.rows));
      }
    }
  }

  const Packed<T>& packed_;
  bool by_dots_;
  int64_t strip_rows_;
  Arena<T> arena_;
  T* strip_;
  Matrix<T> inputs_;
  std::array<Matrix<T>, 2> buffers_;
};

}  // namespace uat
