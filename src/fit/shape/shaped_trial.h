// How a fit keeps a shape. The observations carry the shape, and each trial on them is trained
// within the signs that guarantee it (network/shaped_layers.h). A mean of such networks has the
// shape too. So the default fit compares, refits, averages and copies networks as it always does,
// and whatever it has when it is stopped early has the shape. A step that mixes outputs, replaces
// inputs or makes pieces would lose it, and must be skipped.
#pragma once

#include "fit/training/sizing.h"
#include "fit/training/trial.h"
#include "network/shape.h"

namespace uat {

// Each is empty if the observations have none. The first is in the columns of their inputs, which
// may be features, and the second in those that the layers read.
Shape ShapeOf(const Observations& data);
Shape ShapeOf(const Samples& samples);

// The nearest family that can have the samples' shape.
Family WithRoomForShape(Family family, const Samples& samples);

// Sets the signs of a trial that has its first parameters, and gives a random start those signs.
void ImposeShape(Trial& trial, Random& random);

}  // namespace uat
