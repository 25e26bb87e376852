// Intervals carried through the scalings. They hold the exact results and the rounded ones.
#pragma once

#include "analysis/enclosures/interval.h"
#include "network/scaling.h"

namespace uat {

// The scaled inputs for one side or a box in the user's units. Each fails, naming the input, if a
// side is empty or has no finite image.
Interval ScaledSide(const Scaling::Column& column, int64_t input, Interval side);
Sides ScaledSides(const Scaling& scaling, const Sides& box);

// A point a given share of the way along `side` is scaled to within this of the point that share of
// the way along `scaled`, from the matching end.
double ScalingSlack(const Scaling::Column& column, Interval side, Interval scaled);

// An output for the last layer's values.
Interval UnscaledRange(const Scaling::Column& column, Interval values);

}  // namespace uat
