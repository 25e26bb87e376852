#include "approximate/sample_store.h"

#include <algorithm>

namespace uat {

void SampleStore::Request(const std::vector<Point>& points, int64_t limit) {
  std::deque<Point> pending = NewPoints(points, limit - evaluations_, [&](const Point& point) {
    return Find(point) < 0 && invalid_.Find(point) < 0;
  });
  evaluations_ += std::ssize(pending);
  pending_.swap(pending);
}

Matrix<const double> SampleStore::Prepare(Matrix<const double> y, const double* jacobians) {
  const bool settled = outputs_were_given_ || size() > 0 || (outputs_ != 0 && !skips_invalid_);
  if (settled && y.columns != outputs_) {
    Fail(Fault::kInvalidArgument, "the values have ", y.columns, " outputs, but the function has ",
         outputs_);
  }
  if (has_jacobians_ != (jacobians != nullptr)) {
    Fail(Fault::kInvalidArgument,
         "jacobians must be given if, and only if, option \"jacobians\" is set");
  }
  const Matrix slopes(jacobians, y.rows, has_jacobians_ ? y.columns * inputs_ : 0);
  points_.Reserve(y.rows);
  if (skips_invalid_) invalid_.Reserve(y.rows);
  MakeRoom(y_, y.rows * y.columns);
  MakeRoom(jacobians_, y.rows * slopes.columns);
  outputs_ = y.columns;
  return slopes;
}

bool SampleStore::Takes(std::span<const double> y, std::span<const double> jacobian) const {
  return skips_invalid_ || (AllFinite(y) && AllFinite(jacobian));
}

void SampleStore::Store(std::span<const double> point, std::span<const double> y,
                        std::span<const double> jacobian) {
  if (Find(point) >= 0 || invalid_.Find(point) >= 0) return;
  if (!AllFinite(y) || !AllFinite(jacobian)) {
    invalid_.Add(point);
    return;
  }
  points_.Add(point);
  y_.insert(y_.end(), y.begin(), y.end());
  jacobians_.insert(jacobians_.end(), jacobian.begin(), jacobian.end());
}

void SampleStore::Tell(Matrix<const double> y, const double* jacobians) {
  if (y.rows == 0) return;
  if (y.rows > std::ssize(pending_)) {
    Fail(Fault::kInvalidArgument, "there are ", y.rows, " rows of values for ", pending_.size(),
         " pending points");
  }
  const Matrix<const double> slopes = Prepare(y, jacobians);
  int64_t first_bad = -1;
  for (int64_t row = y.rows - 1; row >= 0; --row) {
    if (!Takes(y.Row(row), slopes.Row(row))) first_bad = row;
  }
  for (int64_t row = 0; row < y.rows; ++row) {
    if (!Takes(y.Row(row), slopes.Row(row))) continue;
    Store(pending_[row], y.Row(row), slopes.Row(row));
    pending_[row].clear();
  }
  const auto told = pending_.begin() + y.rows;
  pending_.erase(std::remove(pending_.begin(), told, Point()), told);
  if (first_bad < 0) return;
  const bool values = !AllFinite(y.Row(first_bad));
  Fail(Fault::kInvalidData, "at the point ", PointText(pending_.front()), " the function's ",
       values ? "values are " : "Jacobian is ", PointText((values ? y : slopes).Row(first_bad)),
       "; they must be finite all over the box, unless option \"invalid\" is \"skip\"");
}

void SampleStore::Add(const Box& box, Matrix<const double> x, Matrix<const double> y,
                      const double* jacobians) {
  if (x.rows == 0) return;
  RequireFinite("x", x);
  if (!skips_invalid_) RequireFinite("y", y);
  if (!skips_invalid_ && jacobians != nullptr)
    RequireFinite("jacobians", Matrix(jacobians, y.rows, y.columns * inputs_));
  const Matrix<const double> slopes = Prepare(y, jacobians);
  for (int64_t row = 0; row < x.rows; ++row) {
    if (box.Contains(x.Row(row))) Store(x.Row(row), y.Row(row), slopes.Row(row));
  }
}

void SampleStore::KeepWithin(const Box& box) {
  SampleStore kept(inputs_, outputs_were_given_ ? outputs_ : 0, has_jacobians_, skips_invalid_);
  kept.Add(box, x(), y(), has_jacobians_ ? jacobians_.data() : nullptr);
  for (int64_t row = 0; row < invalid_.size(); ++row) {
    if (box.Contains(invalid_.x().Row(row))) kept.invalid_.Add(invalid_.x().Row(row));
  }
  *this = std::move(kept);
}

}  // namespace uat
