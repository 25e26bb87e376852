// The Gaussian posterior of each level's code, given linear observations of it, from all parts of
// the rows or from all but one. The prior is standard normal.
#pragma once

#include <array>
#include <vector>

#include "base/random.h"
#include "fit/encoding/learnt_codes.h"
#include "optimize/team.h"

namespace uat {

using Code = std::array<double, kLearntCodeWidth>;

class CodePosteriors {
 public:
  CodePosteriors(int64_t levels, int64_t parts);

  // Observes that slopes·code = value, with a variance of 1 / precision.
  void Observe(int64_t level, int64_t part, const Code& slopes, double value, double precision);

  // Call this after the last observation.
  void SumOverTeam(const Team& team) { team.Sum(sums_); }

  // Each gives [levels, parts + 1], where a level's last code is its mean given all parts. The
  // others are its means without each part, or else draws given all parts.
  std::vector<Code> CrossFittedMeans() const;
  std::vector<Code> Draws(Random& random) const;

 private:
  Matrix<const double> EquationsOf(int64_t level) const;

  int64_t levels_;
  int64_t parts_;
  // For each level and part, the normal equations: a matrix, and then their right side.
  std::vector<double> sums_;
};

}  // namespace uat
