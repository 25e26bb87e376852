// Transposing a tile.
#pragma once

#include "base/matrix.h"
#include "kernels/simd/exponential.h"

HWY_BEFORE_NAMESPACE();
namespace uat::HWY_NAMESPACE {

// The side of a square of 16-byte rows. Interleaving its halves, once for each bit of an index,
// transposes it. Wider vectors interleave each 16 bytes apart, so they take several squares at
// once.
template <class T>
constexpr int kSquare = HWY_TARGET == HWY_SCALAR ? 1 : 16 / sizeof(T);

#if HWY_TARGET != HWY_SCALAR

// The same row of each of the squares that lie one below another.
template <class Tag, class T>
HWY_INLINE hn::Vec<Tag> LoadSquareRows(Tag tag, const T* first, int64_t stride) {
  if constexpr (hn::MaxLanes(Tag()) == kSquare<T>) {
    return hn::LoadU(tag, first);
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, LoadSquareRows(half, first + hn::MaxLanes(half) * stride, stride),
                       LoadSquareRows(half, first, stride));
  }
}

// As many rows as the tag has lanes, and kSquare columns.
template <class Tag, class T>
HWY_INLINE void TransposeSquares(Tag tag, Matrix<const T> from, Matrix<T> to, int64_t row,
                                 int64_t column) {
  constexpr int kSide = kSquare<T>;
  hn::Vec<Tag> rows[kSide];
  for (int at = 0; at < kSide; ++at) {
    rows[at] = LoadSquareRows(tag, from[row + at] + column, from.stride);
  }
  for (int bit = 1; bit < kSide; bit *= 2) {
    hn::Vec<Tag> mixed[kSide];
    for (int at = 0; at < kSide / 2; ++at) {
      mixed[2 * at] = hn::InterleaveLower(tag, rows[at], rows[at + kSide / 2]);
      mixed[2 * at + 1] = hn::InterleaveUpper(tag, rows[at], rows[at + kSide / 2]);
    }
    for (int at = 0; at < kSide; ++at) rows[at] = mixed[at];
  }
  for (int at = 0; at < kSide; ++at) hn::StoreU(rows[at], tag, to[column + at] + row);
}

// The last step in each direction overlaps the one before. Gives false if the tile is too small.
template <class Tag, class T>
HWY_INLINE bool TransposeBySquares(Tag tag, Matrix<const T> from, Matrix<T> to) {
  constexpr int64_t kRows = hn::MaxLanes(Tag());
  if (from.rows < kRows || from.columns < kSquare<T>) return false;
  for (int64_t row = 0; row < from.rows; row += kRows) {
    for (int64_t column = 0; column < from.columns; column += kSquare<T>) {
      TransposeSquares(tag, from, to, std::min(row, from.rows - kRows),
                       std::min(column, from.columns - kSquare<T>));
    }
  }
  return true;
}

// For fewer columns than a square has, with no gaps between the rows.
template <class T>
HWY_INLINE bool Deinterleave(Matrix<const T> from, Matrix<T> to) {
  if (from.rows < kLanes<T> || from.columns >= kSquare<T> || from.stride != from.columns) {
    return false;
  }
  for (int64_t next = 0; next < from.rows; next += kLanes<T>) {
    const int64_t row = std::min(next, from.rows - kLanes<T>);
    Vector<T> first, second, third;
    if (!kIsFloat<T> || from.columns == 1) {
      first = hn::LoadU(kTag<T>, from[row]);
    } else if (from.columns == 2) {
      hn::LoadInterleaved2(kTag<T>, from[row], first, second);
      hn::StoreU(second, kTag<T>, to[1] + row);
    } else {
      hn::LoadInterleaved3(kTag<T>, from[row], first, second, third);
      hn::StoreU(second, kTag<T>, to[1] + row);
      hn::StoreU(third, kTag<T>, to[2] + row);
    }
    hn::StoreU(first, kTag<T>, to[0] + row);
  }
  return true;
}

#endif

template <class T>
void Transpose(Matrix<const T> from, Matrix<T> to) {
  if (from.rows == 1 && to.stride == 1) {
    std::copy_n(from.data, from.columns, to.data);
    return;
  }
#if HWY_TARGET != HWY_SCALAR
  if (TransposeBySquares(kTag<T>, from, to) || Deinterleave(from, to) ||
      TransposeBySquares(hn::FixedTag<T, kSquare<T>>(), from, to)) {
    return;
  }
#endif
  if (from.columns < from.rows) {
    for (int64_t column = 0; column < from.columns; ++column) {
      for (int64_t row = 0; row < from.rows; ++row) to[column][row] = from[row][column];
    }
  } else {
    for (int64_t row = 0; row < from.rows; ++row) {
      for (int64_t column = 0; column < from.columns; ++column) to[column][row] = from[row][column];
    }
  }
}

}  // namespace uat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
