// Where a model is extreme, found without the function.
//
// A peak, a pit or the tip of a cone fills almost none of a box with many inputs, so random points
// miss it. But the model has learnt its flanks, and has a rounded copy of it there. So the check
// looks where the model is highest, lowest and most curved. Those are found by a random local
// search from the best of some random points, which costs milliseconds and may miss the global
// extreme.
#pragma once

#include <vector>

#include "approximate/space.h"
#include "model/model.h"

namespace uat {

// At most `most` points.
std::vector<Point> ExtremePoints(const Model& model, const Space& space, int64_t most,
                                 Random& random);

}  // namespace uat
