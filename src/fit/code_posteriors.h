// The Gaussian posterior of each level's code, given linear observations of it, from all parts of
// the rows or from all but one. The prior is standard normal.
#pragma once

#include <array>
#include <vector>

#include "fit/learnt_codes.h"
#include "optimize/team.h"

namespace uat {

using Code = std::array<double, kLearntCodeWidth>;

class CodePosteriors {
 public:
  CodePosteriors(int64_t levels, int64_t parts);

  // Observes that slopes·code = value, with a variance of 1 / precision.
  void Observe(int64_t level, int64_t part, const Code& slopes, double value, double precision);

  // The posterior means, [levels, parts + 1]: without each part, and then with all of them. It sums
  // the observations over the team.
  std::vector<Code> Means(const Team& team) &&;

 private:
  int64_t levels_;
  int64_t parts_;
  // For each level and part, the normal equations: a matrix, and then their right side.
  std::vector<double> sums_;
};

}  // namespace uat
