// The step of a search that concerns the space between the rows, which no held-out row can test.
//
// It estimates the error between the levels of the inputs, and fits again with interpolated rows if
// the network swings there (between_levels.h). It warns of whatever could not be tested, and if the
// folds' networks disagree just off the rows (disagreement.h).
#pragma once

#include "fit/search/table_search.h"

namespace uat {

// The search must have a fit with held-out rows.
void CheckLevels(TableSearch& search);

}  // namespace uat
