// One row's Jacobian for any network, on the stack.
//
// A pass for the value keeps the activations' slopes. Then a tile of derivatives sweeps through the
// layers: forward with a row for each input, or back with a row for each output. Each step is a
// product with a layer's weights, and one with its slopes.
//
// This is the rule of network/sweep.h again. That one needs a tape on the heap and makes several
// calls for each layer, and one row may neither allocate nor afford the calls.
#pragma once

#include "kernels/simd/row.h"

HWY_BEFORE_NAMESPACE();
namespace uat::HWY_NAMESPACE {

// A sweep's memory, in values: at the least, four rows of the widest layer. With what its callers
// need, it fits a stack of 64 KiB.
template <class T>
constexpr int64_t kSweepRoom = 4 * kMaxStackWidth * sizeof(double) / sizeof(T);
// The products take six rows at a time. Past eight such blocks, a tile gains no more.
constexpr int64_t kSweepBlockRows = 6;
constexpr int64_t kMostSweepRows = 8 * kSweepBlockRows;

template <class T>
HWY_INLINE int64_t PaddedWidth(int64_t width) {
  return (width + kLanes<T> - 1) & -kLanes<T>;
}

// The layers that have slopes: all but a linear last one.
template <class T>
HWY_INLINE int64_t SlopedDepth(const RowPlan<T>& plan) {
  return std::ssize(plan.hidden) + (plan.last->activation.kind != Activation::kIdentity ? 1 : 0);
}

// The slopes of the layers' activations at one row. If there is no room for all, it keeps those
// that the sweep needs next, and runs the layers again when it is asked for another.
template <class T>
class RowSlopes {
 public:
  // `room` has the slopes, and `buffer` is one of the two that the values take turns at.
  HWY_INLINE RowSlopes(const RowPlan<T>& plan, const T* x, std::span<T> room, T* buffer)
      : plan_(plan), x_(x), room_(room), buffer_(buffer) {}

  // Runs the sloped layers, and gives the last one's values.
  HWY_INLINE const T* Start(T* spare) {
    const int64_t depth = SlopedDepth(plan_);
    end_ = depth;
    if (!plan_.slopes_fit) ChooseLayers(plan_.sweep_forward ? 0 : depth - 1);
    return Run(depth, spare);
  }

  // May overwrite `spare`, and the slopes that it gave before.
  HWY_INLINE const T* Of(int64_t layer, T* spare) {
    if (layer < first_ || layer >= end_) {
      ChooseLayers(layer);
      Run(end_, spare);
    }
    for (; layer_ < layer; ++layer_) slopes_ += Room(layer_);
    for (; layer_ > layer; --layer_) slopes_ -= Room(layer_ - 1);
    return slopes_;
  }

 private:
  HWY_INLINE int64_t Room(int64_t layer) const {
    return PaddedWidth<T>(LayerAt(plan_, layer).outputs());
  }

  // As many as fit, from `layer` on in the direction of the sweep.
  HWY_NOINLINE void ChooseLayers(int64_t layer) {
    const int64_t step = plan_.sweep_forward ? 1 : -1;
    int64_t left = std::ssize(room_) - Room(layer);
    int64_t reached = layer;
    for (int64_t next = layer + step; next >= 0 && next < SlopedDepth(plan_); next += step) {
      left -= Room(next);
      if (left < 0) break;
      reached = next;
    }
    first_ = std::min(layer, reached);
    end_ = std::max(layer, reached) + 1;
  }

  HWY_NOINLINE const T* Run(int64_t depth, T* spare) {
    layer_ = first_;
    slopes_ = room_.data();
    T* slopes = room_.data();
    T* next = buffer_;
    const T* values = ShiftedRow(plan_.shifts, x_, LayerAt(plan_, 0).inputs(), spare);
    for (int64_t index = 0; index < depth; ++index) {
      const PackedLayer<T>& layer = LayerAt(plan_, index);
      RowProduct(values, layer.weights, layer.bias, next);
      const bool kept = index >= first_ && index < end_;
      ActivateRow(layer, next, kept ? slopes : nullptr);
      if (kept) slopes += Room(index);
      values = next;
      std::swap(next, spare);
    }
    return values;
  }

  const RowPlan<T>& plan_;
  const T* x_;
  std::span<T> room_;
  T* buffer_;
  int64_t first_ = 0;  // the room holds the layers from first_ to end_
  int64_t end_ = 0;
  int64_t layer_ = 0;  // the last that was asked for, and its place
  const T* slopes_ = nullptr;
};

// Whether a product with a matrix of this shape is quicker as dot products with its transpose.
template <class T>
HWY_INLINE bool PrefersDots(int64_t rows, int64_t columns) {
  constexpr int64_t kTotalWork = 4;  // of adding up the lanes, in multiply-adds
  return columns * (PaddedWidth<T>(rows) / kLanes<T> + kTotalWork) <
         rows * (PaddedWidth<T>(columns) / kLanes<T>);
}

// Writes padded rows with no gaps between them. A row's last vector may run on into the places of
// later rows, but not past `end`.
template <class T>
HWY_INLINE void PutRows(Matrix<const T> rows, T* to, const T* end) {
  const int64_t padded = PaddedWidth<T>(rows.columns);
  for (int64_t row = 0; row < rows.rows; ++row, to += rows.columns) {
    if (end - to < padded) {
      PutRow<T>(rows[row], nullptr, rows.columns, to);
      continue;
    }
    for (int64_t at = 0; at < padded; at += kLanes<T>) {
      hn::StoreU(hn::Load(kTag<T>, rows[row] + at), kTag<T>, to + at);
    }
  }
}

template <class T>
class RowSweep {
 public:
  HWY_INLINE RowSweep(const RowPlan<T>& plan, const T* x)
      : plan_(plan),
        current_(room_),
        spare_(current_ + plan.sweep_rows * plan.sweep_width),
        slopes_(plan, x, {spare_ + (plan.sweep_rows + 1) * plan.sweep_width, room_ + kSweepRoom<T>},
                spare_ + plan.sweep_rows * plan.sweep_width) {}

  HWY_INLINE void Values(T* y) {
    const PackedLayer<T>& last = *plan_.last;
    const T* values = slopes_.Start(spare_);
    if (last.activation.kind == Activation::kIdentity) {
      LinearOutputs(last, values, current_, y);
    } else {
      PutRow<T>(values, nullptr, last.outputs(), y);
    }
  }

  // Fills some columns of the Jacobian, from that of the input `first` on.
  HWY_INLINE void Forward(int64_t first, Matrix<T> jacobian) {
    tile_ = LayerAt(plan_, 0).weights.Rows(first, plan_.sweep_rows);
    const int64_t depth = std::ssize(plan_.hidden);
    for (int64_t index = 1; index <= depth; ++index) {
      TimesSlopes(index - 1);
      const PackedLayer<T>& layer = LayerAt(plan_, index);
      if (layer.narrow) {
        DotsWith(layer.transposed);
      } else {
        Times(layer.weights);
      }
    }
    if (SlopedDepth(plan_) > depth) TimesSlopes(depth);
    Simd<T>().transpose(tile_, jacobian.Columns(first, tile_.rows));
  }

  // Fills some rows of the Jacobian, from that of the output `first` on.
  HWY_INLINE void Back(int64_t first, Matrix<T> jacobian) {
    tile_ = plan_.last->transposed.Rows(first, plan_.sweep_rows);
    const int64_t depth = std::ssize(plan_.hidden);
    if (SlopedDepth(plan_) > depth) TimesRows(slopes_.Of(depth, spare_) + first);
    for (int64_t index = depth - 1; index >= 0; --index) {
      TimesSlopes(index);
      const PackedLayer<T>& layer = plan_.hidden[index];
      if (PrefersDots<T>(layer.outputs(), layer.inputs()) ||
          (tile_.rows == 1 && CrowdsCache<T>(layer.inputs(), layer.outputs()))) {
        DotsWith(layer.weights);
      } else {
        Times(layer.transposed);
      }
    }
    PutRows(tile_, jacobian[first], jacobian[jacobian.rows]);
  }

 private:
  // Makes the spare memory the tile, and gives it for writing.
  HWY_INLINE Matrix<T> NextTile(int64_t columns) {
    std::swap(current_, spare_);
    const Matrix<T> next(current_, tile_.rows, columns, PaddedWidth<T>(columns));
    tile_ = next;
    return next;
  }

  HWY_INLINE void TimesSlopes(int64_t layer) {
    const T* const factors = slopes_.Of(layer, spare_);
    const Matrix<const T> from = tile_;
    const Matrix<T> to = NextTile(from.columns);
    for (int64_t row = 0; row < from.rows; ++row) {
      for (int64_t at = 0; at < from.columns; at += kLanes<T>) {
        hn::Store(hn::Mul(hn::Load(kTag<T>, from[row] + at), hn::Load(kTag<T>, factors + at)),
                  kTag<T>, to[row] + at);
      }
    }
  }

  HWY_INLINE void TimesRows(const T* factors) {
    const Matrix<const T> from = tile_;
    const Matrix<T> to = NextTile(from.columns);
    for (int64_t row = 0; row < from.rows; ++row) {
      const auto factor = hn::Set(kTag<T>, factors[row]);
      for (int64_t at = 0; at < from.columns; at += kLanes<T>) {
        hn::Store(hn::Mul(hn::Load(kTag<T>, from[row] + at), factor), kTag<T>, to[row] + at);
      }
    }
  }

  HWY_INLINE void Times(const Matrix<T>& weights) {
    const Matrix<const T> from = tile_;
    const Matrix<T> to = NextTile(weights.columns);
    if (from.rows == 1) return RowProduct<T>(from.data, weights, nullptr, to.data);
    Simd<T>().multiply({from}, weights, to, Update::kOverwrite);
  }

  // Times the transpose of `weights`. The padding of one of the factors must be zero.
  HWY_NOINLINE void DotsWith(const Matrix<T>& weights) {
    constexpr int kCount = kTotalsAtOnce<T>;
    const Matrix<const T> from = tile_;
    const Matrix<T> to = NextTile(weights.rows);
    for (int64_t row = 0; row < from.rows; ++row) {
      hn::Store(Splat<T>(0), kTag<T>, to[row] + to.stride - kLanes<T>);  // for the padding
      for (int64_t first = 0; first < to.columns; first += kCount) {
        Vector<T> products[kCount];
        ZeroAll<T>(products);
        for (int64_t inner = 0; inner < from.columns; inner += kLanes<T>) {
          const auto left = hn::Load(kTag<T>, from[row] + inner);
#pragma GCC unroll 4
          for (int at = 0; at < kCount; ++at) {
            const T* const right = weights[std::min(first + at, to.columns - 1)];
            products[at] = hn::MulAdd(left, hn::Load(kTag<T>, right + inner), products[at]);
          }
        }
        hn::Store(TotalOfEach<T>(products), kTotalsTag<T>, to[row] + first);
      }
      // The last totals repeated the last column in the padding.
      for (int64_t column = to.columns; column % kCount != 0; ++column) to[row][column] = 0;
    }
  }

  alignas(kAlignmentBytes) T room_[kSweepRoom<T>];  // two tiles, a row of values, and the slopes
  const RowPlan<T>& plan_;
  T* current_;
  T* spare_;
  RowSlopes<T> slopes_;
  Matrix<const T> tile_;  // in `current_`, or some rows of a layer's weights
};

template <class T>
void AnyJacobian(const RowPlan<T>& plan, const T* x, T* y, T* jacobian) noexcept {
  const Matrix<T> result(jacobian, plan.last->outputs(), LayerAt(plan, 0).inputs());
  RowSweep<T> sweep(plan, x);
  sweep.Values(y);
  for (int64_t first = 0; first < (plan.sweep_forward ? result.columns : result.rows);
       first += plan.sweep_rows) {
    if (plan.sweep_forward) {
      sweep.Forward(first, result);
    } else {
      sweep.Back(first, result);
    }
  }
}

}  // namespace uat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
