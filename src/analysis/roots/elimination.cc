#include "analysis/roots/elimination.h"

#include "base/matrix.h"

namespace uat {

bool Eliminate(std::span<double> matrix, std::span<double> right) {
  const int64_t size = std::ssize(right);
  const Matrix<double> rows(matrix.data(), size, size);
  for (int64_t column = 0; column < size; ++column) {
    int64_t pivot = column;
    for (int64_t row = column + 1; row < size; ++row) {
      if (std::abs(rows[row][column]) > std::abs(rows[pivot][column])) pivot = row;
    }
    if (pivot != column) std::ranges::swap_ranges(rows.Row(pivot), rows.Row(column));
    std::swap(right[pivot], right[column]);
    for (int64_t row = column + 1; row < size; ++row) {
      const double factor = rows[row][column] / rows[column][column];
      for (int64_t later = column + 1; later < size; ++later) {
        rows[row][later] -= factor * rows[column][later];
      }
      right[row] -= factor * right[column];
    }
  }
  for (int64_t row = size - 1; row >= 0; --row) {
    for (int64_t later = row + 1; later < size; ++later) {
      right[row] -= rows[row][later] * right[later];
    }
    right[row] /= rows[row][row];
  }
  return AllFinite(right);
}

}  // namespace uat
