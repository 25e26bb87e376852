// How much weight the caller's slopes deserve beside the values.
//
// If the errors of both were independent and normal, the best weight would be the ratio of their
// variances. But slopes from another method are wrong in patterns, so no weight at all may be
// better. Both are tried, at the cost of up to two more fits, and the held-out values decide.
#pragma once

#include "fit/samples.h"
#include "fit/search/table_search.h"

namespace uat {

// The search must have a fit with the slopes at their full weight. It warns if it lowers that.
void WeighSlopes(TableSearch& search);

// Whether some input has so few values that held-out ones could not show what its slopes add.
bool OnlySlopesShowAnInput(const Samples& samples);

}  // namespace uat
