// From the scores of held-out rows, each an error over the size that was predicted for it, to the
// factors of intervals. This is split conformal prediction (Lei and others, 2018), which needs no
// assumption about the shape of the noise.
//
// It does need independent rows. Those of a group may share a part of their error, of which a few
// groups are a small sample however many rows they have. At the levels that they cannot back, that
// part is taken to be normal, and gets the wider quantiles of Student's t.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/matrix.h"

namespace uat {

struct HeldOutScore {
  double value;  // with its sign
  double weight;
  double group;
  double neighbour;  // the value at a near row of the same group, or else its own
};

// For each point, a near one in the same group, or itself if it is alone there.
std::vector<int64_t> NeighboursInGroups(Matrix<const double> points,
                                        std::span<const double> groups);

// The levels at which factors are kept.
std::vector<double> IntervalLevels();

// The weighted root mean square.
double RootMeanSquare(const std::vector<HeldOutScore>& scores);

struct Calibration {
  // The size below which each level's share of new rows' scores will fall. It is NaN at a level for
  // which the rows are too few.
  std::vector<double> factors;
  // How many equal weights would say as much as the rows do, and as the groups do.
  double effective_rows;
  double effective_groups;
  bool widened;  // whether Student's t added much at a level in common use
};

Calibration Calibrate(std::vector<HeldOutScore> scores);

}  // namespace uat
