// The strategy for one angle on a whole period: a Fourier series, which is one linear solve.
//
// It converges geometrically on a smooth function, and has no seam. The solve is stable as long as
// no gap between the samples reaches half of the shortest wave (Gröchenig, 1993), so each new
// sample splits the widest gap. A series cannot spend its terms in one place, so it gives up at a
// kink or a very narrow peak, and leaves those to grid.h.
#pragma once

#include "approximate/search.h"

namespace uat {

// The search's features must be the harmonics of its one free input. `share` is as for RefineGrid.
Resumable<StopReason> SolveFourierSeries(Search& search, double share);

}  // namespace uat
