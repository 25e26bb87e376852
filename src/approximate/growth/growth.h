// The strategy for several inputs: a deep network, trained at growing widths until it meets the
// goal.
//
// Each width starts at random, on about five samples for each parameter, and is trained by
// Levenberg-Marquardt until it meets the goal or is too slow to (network_attempt.h). Under
// form="any" several kinds of network race at the small widths (race.h), and many outputs are
// fitted through a few combinations (combinations.h). The caller's start comes before all these
// (continuation.h).
//
// This gives the smallest models, and its cost grows only slowly with the inputs. But a step costs
// the cube of the parameters, so it takes seconds, and ends at six to eight digits. growth_rules.h
// holds the decisions.
#pragma once

#include "approximate/search.h"

namespace uat {

// `share` is the part of the usual work that it may spend.
Resumable<StopReason> GrowNetwork(Search& search, double share);

}  // namespace uat
