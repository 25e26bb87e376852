// The features of some rows as a space: their standard scaling, and new points near them and far.
#pragma once

#include <vector>

#include "base/random.h"
#include "model/model.h"
#include "network/blend.h"

namespace uat {

// Points are [count, the model's features], in the units that its layers' scaling takes.
class FeatureSpace {
 public:
  // The rows must outlast this.
  FeatureSpace(const Model& model, Matrix<const double> rows);

  // The features that vary, standardised.
  int64_t columns() const { return std::ssize(varying_); }
  std::vector<double> Scaled(const std::vector<double>& points) const;
  // The network that scales all the features, and hands those to the stack.
  Network Reading(const Stack& stack) const;

  // Each is a row, moved a little toward another. Codes and flags stay as they are.
  std::vector<double> NearRows(int64_t count, Random& random) const;
  // Each is a row with some of its numbers drawn from their range, or from somewhat beyond.
  std::vector<double> InLargerBox(int64_t count, Random& random) const;
  // How far a point is outside the rows' range, from 0 inside it to 1 at the end of that larger
  // box.
  double Overshoot(std::span<const double> point) const;

 private:
  Matrix<const double> rows_;
  std::vector<Scaling::Column> scaling_;
  std::vector<int64_t> varying_;
  std::vector<int64_t> numbers_;  // the varying features that are plain numbers
  Box box_;                       // scaled
};

}  // namespace uat
