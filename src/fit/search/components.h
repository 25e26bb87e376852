// The principal components of many outputs, as of a spectrum or a time series.
//
// A network's last layer is linear, so it can be trained on a few components and then be multiplied
// by the matrix that restores the outputs. That puts Levenberg-Marquardt within reach again. The
// components are found by subspace iteration (Halko, Martinsson and Tropp, 2011), which needs only
// sums over rows.
//
// Neighbouring outputs of like spread are taken to be in one unit, and share a scale. Scaled one by
// one, the quiet tails of a curve would claim most of the components.
#pragma once

#include <vector>

#include "fit/samples.h"
#include "network/blend.h"

namespace uat {

class Components {
 public:
  // The targets must be standardised, with no gaps.
  explicit Components(const Samples& samples);

  // The fewest components that leave no more than this share of the variance, or only noise, or
  // else the most that are worth fitting in place of the outputs.
  int64_t CountFor(double share) const;
  // Whether a few components hold all that a fit could learn.
  bool Suffice() const;
  // Whether the last variance found is too small for there to be noise in the outputs.
  bool LookExact() const;
  // The share of the variance that these many leave out.
  double ShareBeyond(int64_t count) const;

  // As many components as `values` has room for, with a mean variance of 1.
  void Project(std::span<const double> targets, std::span<double> values) const;
  // One component, with a variance of 1.
  double Standardized(std::span<const double> targets, int64_t axis) const;
  // From a stack that gives components to one that gives the targets.
  Stack Restored(const Stack& stack) const;

 private:
  double Along(std::span<const double> targets, int64_t axis) const;
  double Deviation(int64_t count) const;
  int64_t CountAboveNoise() const;

  std::vector<double> factors_;    // from each standardised output to its shared scale
  std::vector<double> axes_;       // [components, outputs]
  std::vector<double> variances_;  // along each
  double total_variance_ = 0;
  int64_t most_;
};

// Fewer outputs than this are fitted as they are.
constexpr int64_t kManyOutputs = 16;

// The share of the variance that a first fit leaves out: an error of 0.3% of the spread.
constexpr double kFirstShareBeyond = 1e-5;

}  // namespace uat
