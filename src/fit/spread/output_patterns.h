// Which outputs can share one pattern of error sizes.
//
// A pattern for each of many outputs would cost too much time, and each would be learnt from its
// own errors alone. So each output gets a profile: the t statistics of its errors' sizes against
// each covariate, and against that covariate's distance from its mean. The profiles are clustered
// by k-means. A cluster is added, from the output that is farthest from its own (Gonzalez, 1985),
// for as long as that distance is more than chance would give.
#pragma once

#include <vector>

#include "fit/spread/small_regression.h"

namespace uat {

// Each output's pattern. They count from 0, and none is left out. A few outputs get one each. The
// targets are the errors' sizes over their mean, and have no weight where they are not known.
std::vector<int64_t> PatternsOfOutputs(const RegressionRows& rows);

}  // namespace uat
