// What is tried around the default fit, for tables on which it would fail by itself.
//
// 1. Fit the table, through a few principal components if it has many outputs (many_outputs.h).
// 2. If supplied slopes leave a clear error in the values, fit again with less weight on them
//    (slope_weight.h).
// 3. If the table oscillates, fit again on its waves (waves/wave_step.h).
// 4. If the network swings between the levels of an input, fit again with rows there
//    (levels/level_step.h).
//
// Each further fit needs evidence that is cheap to gather, so most tables are fitted once. In steps
// 2 and 3 the values of the held-out rows decide which fit is kept.
#pragma once

#include "fit/search/table_search.h"
#include "network/network.h"

namespace uat {

// Takes the steps above.
void SearchForFit(TableSearch& search);

// Makes a single run in their place (single_run.h). `start` may be null.
void FitOnce(TableSearch& search, const Network* start);

}  // namespace uat
