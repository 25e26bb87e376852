// A copy of some rows that is the same on every rank, for the methods that look at neighbours or
// solve small systems. Each rank then does the same work on it.
#pragma once

#include <vector>

#include "fit/samples.h"

namespace uat {

// In the user's units. The rows are in random order, so the first few are a fair sample.
struct GatheredRows {
  int64_t inputs;  // all the columns of the observations
  int64_t outputs;
  std::vector<double> values{};  // the inputs, the targets and the weight of each row

  int64_t width() const { return inputs + outputs + 1; }
  int64_t size() const { return std::ssize(values) / width(); }
  Matrix<const double> all() const { return {values.data(), size(), width()}; }
  Matrix<const double> x() const { return all().Columns(0, inputs); }
  Matrix<const double> y() const { return all().Columns(inputs, outputs); }
  double Weight(int64_t row) const { return all()[row][width() - 1]; }
};

// About `most_rows` of the samples, or fewer if they are very wide. Rows with equal inputs become
// one, with their mean targets and their total weight, so that none can vouch for its own copy.
GatheredRows Gather(const Samples& samples, int64_t most_rows, uint64_t seed);

}  // namespace uat
