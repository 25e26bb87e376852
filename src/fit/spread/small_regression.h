// Least squares by a small tanh network, on arrays that this process holds whole.
#pragma once

#include <vector>

#include "network/network.h"
#include "optimize/optimizer.h"

namespace uat {

struct RegressionRows {
  Matrix<const double> inputs;  // standardised
  Matrix<const double> targets;
  Matrix<const double> weights;  // one for each target
};

class SmallRegression {
 public:
  // With a width of 0 it is linear. It starts near 0. For noisy targets, the evidence rule sets a
  // penalty.
  SmallRegression(int64_t inputs, int64_t width, int64_t outputs, bool noisy, uint64_t seed);

  // Goes on from where it is.
  void Train(const RegressionRows& rows, int64_t steps, int threads);

  const Architecture& architecture() const { return architecture_; }
  const std::vector<double>& parameters() const { return run_.parameters; }
  std::vector<double> At(Matrix<const double> inputs) const;

 private:
  Architecture architecture_;
  bool noisy_;
  Run run_;
};

}  // namespace uat
