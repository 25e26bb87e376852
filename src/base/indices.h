// Lists of consecutive indices.
#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

namespace uat {

// first, first + 1, and so on.
template <class T = int64_t>
std::vector<T> Consecutive(int64_t count, int64_t first = 0) {
  std::vector<T> indices(count);
  std::iota(indices.begin(), indices.end(), static_cast<T>(first));
  return indices;
}

}  // namespace uat
