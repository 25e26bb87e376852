// Asking for memory before it is read. Both functions must be inlined: GCC takes a function that
// only prefetches for one with no effect, and drops the call.
#pragma once

#include "base/matrix.h"

namespace uat {

// The address need not be valid. The line goes to the second-level cache, which has room for a
// tile.
[[gnu::always_inline]] inline void PrefetchLine([[maybe_unused]] const void* address) {
#if defined(__GNUC__)
  __builtin_prefetch(address, 0, 2);
#endif
}

// Asks for a tile of the caller's table, from its start to its end. The kernels read several rows
// side by side, and a processor does not foresee that: on a table that is not in cache, they would
// wait for nearly every line. It does foresee rows that are shorter than a line.
template <class T>
[[gnu::always_inline]] inline void Prefetch(Matrix<T> tile) {
  constexpr int64_t kLine = kAlignmentBytes / sizeof(T);
  if (tile.columns < kLine || tile.stride != tile.columns) return;
  for (int64_t at = 0; at < tile.rows * tile.columns; at += kLine) PrefetchLine(tile.data + at);
}

}  // namespace uat
