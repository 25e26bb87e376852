// Distinct points in the order of their arrival, found by hashing.
#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "base/function_ref.h"
#include "base/matrix.h"

namespace uat {

using Point = std::vector<double>;

inline Point ToPoint(std::span<const double> x) { return {x.begin(), x.end()}; }

// One for each row.
std::vector<Point> PointsOf(Matrix<const double> x);

class PointSet {
 public:
  explicit PointSet(int64_t inputs) : inputs_(inputs) {}

  int64_t size() const { return std::ssize(x_) / inputs_; }
  Matrix<const double> x() const { return {x_.data(), size(), inputs_}; }

  // The point's index, or -1.
  int64_t Find(std::span<const double> point) const;
  // After this, adding `more` points cannot fail.
  void Reserve(int64_t more);
  // False if the point was there already.
  bool Add(std::span<const double> point);

 private:
  size_t Slot(std::span<const double> point) const;

  int64_t inputs_;
  std::vector<double> x_;
  std::vector<int64_t> slots_;  // indices, or -1; at most half are in use
};

// The first `most` of the distinct points for which `is_new` holds.
std::deque<Point> NewPoints(const std::vector<Point>& points, int64_t most,
                            FunctionRef<bool(const Point&)> is_new);

// So that `more` values can be appended without allocating. The capacity grows geometrically.
template <class T>
void MakeRoom(std::vector<T>& values, int64_t more) {
  if (values.size() + more > values.capacity()) values.reserve(2 * values.size() + more);
}

// "(0.5, 2)"
std::string PointText(std::span<const double> point);

}  // namespace uat
