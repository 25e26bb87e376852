// Arithmetic on flat vectors.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace uat {

inline double Dot(std::span<const double> left, std::span<const double> right) {
  return std::transform_reduce(left.begin(), left.end(), right.begin(), 0.0);
}

inline double Norm(std::span<const double> values) { return std::sqrt(Dot(values, values)); }

inline double MaxNorm(std::span<const double> values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  return largest;
}

// The value that this part of the others lie below. There must be at least one.
inline double Quantile(std::vector<double> values, double part) {
  const auto place =
      values.begin() + static_cast<int64_t>(part * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

// The indices of the `most` largest values, from the largest down. Equal ones keep their order.
inline std::vector<int64_t> LargestFirst(std::span<const double> values, int64_t most) {
  std::vector<int64_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  const auto end = order.begin() + std::min<int64_t>(most, std::ssize(order));
  std::ranges::partial_sort(order, end, [&](int64_t left, int64_t right) {
    return values[left] != values[right] ? values[left] > values[right] : left < right;
  });
  order.erase(end, order.end());
  return order;
}

template <class T, class Range>
void Append(std::vector<T>& values, const Range& more) {
  values.insert(values.end(), more.begin(), more.end());
}

inline void Multiply(std::span<double> values, double factor) {
  for (double& value : values) value *= factor;
}

// sum += factor·values.
inline void AddScaled(std::span<double> sum, double factor, std::span<const double> values) {
  for (size_t index = 0; index < sum.size(); ++index) sum[index] += factor * values[index];
}

// start + factor·direction.
inline std::vector<double> Moved(std::vector<double> start, double factor,
                                 std::span<const double> direction) {
  AddScaled(start, factor, direction);
  return start;
}

}  // namespace uat
