// Every point whose value has been asked for, and what the function gave there. None is asked for
// twice.
#pragma once

#include <deque>
#include <span>
#include <utility>
#include <vector>

#include "approximate/point_set.h"
#include "base/box.h"
#include "fit/data.h"

namespace uat {

class SampleStore {
 public:
  // With 0 outputs, the first valid values say how many there are. If it `skips_invalid`, a value
  // that is not finite is no error, but marks its point as invalid.
  SampleStore(int64_t inputs, int64_t outputs, bool has_jacobians, bool skips_invalid)
      : inputs_(inputs),
        outputs_(outputs),
        outputs_were_given_(outputs != 0),
        has_jacobians_(has_jacobians),
        skips_invalid_(skips_invalid),
        points_(inputs),
        invalid_(inputs) {}

  int64_t inputs() const { return inputs_; }
  int64_t outputs() const { return outputs_; }
  bool has_jacobians() const { return has_jacobians_; }

  // The samples that have values, in the order of their arrival.
  int64_t size() const { return points_.size(); }
  Matrix<const double> x() const { return points_.x(); }
  Matrix<const double> y() const { return {y_.data(), size(), outputs_}; }
  Matrix<const double> jacobians() const { return {jacobians_.data(), size(), outputs_ * inputs_}; }
  // The same as a table to fit, which lasts until the next samples arrive.
  Observations AsTable() const { return {x(), y(), {}, has_jacobians_ ? jacobians() : Table()}; }
  // The sample at this point, or -1.
  int64_t Find(std::span<const double> point) const { return points_.Find(point); }

  const PointSet& invalid() const { return invalid_; }

  // The points that wait for values.
  const std::deque<Point>& pending() const { return pending_; }
  // Those that were asked for, pending or not. Samples from an earlier run do not count.
  int64_t evaluations() const { return evaluations_; }

  // Makes the new ones among these pending, as long as the evaluations stay within `limit`. None
  // may be pending already.
  void Request(const std::vector<Point>& points, int64_t limit);

  // Gives up on the pending points, which still count as evaluations.
  std::deque<Point> WithdrawPending() { return std::exchange(pending_, {}); }

  // Takes the values of the first pending points. If some are not finite, and it does not skip
  // those, it keeps the others, leaves those pending, and fails.
  void Tell(Matrix<const double> y, const double* jacobians);
  // Takes samples from elsewhere, passing over those outside the box.
  void Add(const Box& box, Matrix<const double> x, Matrix<const double> y, const double* jacobians);
  // Drops those outside this box. None may have been asked for yet.
  void KeepWithin(const Box& box);

 private:
  // Checks the shapes and makes room, so that Store cannot fail.
  Matrix<const double> Prepare(Matrix<const double> y, const double* jacobians);
  bool Takes(std::span<const double> y, std::span<const double> jacobian) const;
  void Store(std::span<const double> point, std::span<const double> y,
             std::span<const double> jacobian);

  int64_t inputs_;
  int64_t outputs_;
  bool outputs_were_given_;
  bool has_jacobians_;
  bool skips_invalid_;
  PointSet points_;
  PointSet invalid_;
  std::vector<double> y_;
  std::vector<double> jacobians_;
  std::deque<Point> pending_;
  int64_t evaluations_ = 0;
};

}  // namespace uat
