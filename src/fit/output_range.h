// The values that an output activation can reach, and so the limits on a model's intervals.
#pragma once

#include "fit/data.h"
#include "model/model.h"
#include "optimize/team.h"

namespace uat {

// The ends of its range, rounded outward. They may be infinite.
std::pair<double, double> ValueRange(Activation activation);

// For each output, the ends of the activation's range. An end is infinite if there is none, or if a
// target lies beyond it, since new targets then may too. The box is empty without such an
// activation.
Box TargetLimits(const Model& model, const Observations& data, const Team& team);

}  // namespace uat
