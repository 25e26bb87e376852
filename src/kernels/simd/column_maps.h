// The shifts and scales of a tile's columns.
#pragma once

#include "kernels/simd.h"
#include "kernels/simd/exponential.h"

HWY_BEFORE_NAMESPACE();
namespace uat::HWY_NAMESPACE {

// The tile is taken as one long array, so that every lane works however few the columns are.
template <class T>
void MapColumns(const ColumnMaps& maps, const T* from, int64_t rows, T* to) {
  static_assert(kLanes<double> <= ColumnMaps::kRepeatedColumns);
  const auto [columns, before, factor, after] = maps;
  const hn::Rebind<T, hn::ScalableTag<double>> tag;
  const int64_t step = kLanes<double> % columns;
  int64_t at = 0;
  int64_t column = 0;
  for (; at + kLanes<double> <= rows * columns; at += kLanes<double>) {
    Vector<double> values;
    if constexpr (kIsFloat<T>) {
      values = hn::PromoteTo(kTag<double>, hn::LoadU(tag, from + at));
    } else {
      values = hn::LoadU(tag, from + at);
    }
    values = hn::MulAdd(hn::Sub(values, hn::LoadU(kTag<double>, before + column)),
                        hn::LoadU(kTag<double>, factor + column),
                        hn::LoadU(kTag<double>, after + column));
    if constexpr (!kIsFloat<T>) {
      hn::StoreU(values, tag, to + at);
    } else if constexpr (kLanes<double> > 1) {
      hn::StoreU(hn::DemoteTo(tag, values), tag, to + at);
    } else {
      to[at] = static_cast<T>(hn::GetLane(values));  // with one lane, DemoteTo would not overflow
    }
    column += column + step < columns ? step : step - columns;
  }
  // Bounding the count keeps the compiler from vectorising this remainder again.
  for (int lane = 1; lane < kLanes<double> && at < rows * columns; ++lane, ++at, ++column) {
    to[at] = static_cast<T>((from[at] - before[column]) * factor[column] + after[column]);
  }
}

}  // namespace uat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
