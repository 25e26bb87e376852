// The one run for a caller who names the optimiser, or gives a network to continue from.
#pragma once

#include "fit/settings.h"
#include "fit/training/trial.h"

namespace uat {

// `start` may be null if the optimiser is named.
Trial SingleRun(const Samples& samples, const FitSettings& settings, const Network* start);

}  // namespace uat
