// From the scores of held-out rows, each the size of an error over the size that was predicted, to
// the factors of intervals. This is split conformal prediction (Lei and others, 2018), which needs
// no assumption about the shape of the noise.
#pragma once

#include <vector>

namespace uat {

struct HeldOutScore {
  double value;
  double weight;
  double group;
};

// The levels at which factors are kept.
std::vector<double> IntervalLevels();

// The weighted root mean square.
double RootMeanSquare(const std::vector<HeldOutScore>& scores);

// The score below which each level's share of new rows will fall. It is NaN at a level for which
// the rows are too few. With few groups it is raised, as they say less than their rows suggest.
std::vector<double> ConformalFactors(std::vector<HeldOutScore> scores);

}  // namespace uat
