// A few of many values, spread over all of them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace uat {

// At most `most` of the values, at even intervals from the first on.
template <class T>
std::vector<T> EvenlyPicked(const std::vector<T>& values, int64_t most) {
  const int64_t size = std::ssize(values);
  std::vector<T> picked(std::min(most, size));
  for (int64_t index = 0; index < std::ssize(picked); ++index) {
    picked[index] = values[index * size / std::ssize(picked)];
  }
  return picked;
}

}  // namespace uat
