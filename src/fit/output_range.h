// The limits that an output activation puts on a model's intervals.
#pragma once

#include "fit/samples.h"
#include "model/model.h"

namespace uat {

// For each output, the ends of the activation's range. An end is infinite if there is none, or if a
// target lies beyond it, since new targets then may too. The box is empty without such an
// activation.
Box TargetLimits(const Model& model, const Observations& data, const Team& team);

}  // namespace uat
