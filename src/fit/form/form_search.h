// A fit under form "any": the default fit, and then rivals that may take some of its outputs.
//
// 1. Make the default fit.
// 2. If a quick test (box_cox.h) finds logarithms that help, make it again with them.
// 3. Find the outputs whose error may be more than noise (residual_pattern.h). With none, or with
//    few rows, stop here, at little more than the cost of step 1.
// 4. If the table is large and has few inputs, fit pieces to those outputs (tested_pieces.h).
// 5. Sort them into groups that are alike, and make a default fit for each, with its own
//    logarithms. Stop once more of these have lost than won.
//
// A rival takes an output only by doing better on held-out rows (selection_by_output.h). Each is
// measured once, so choosing among them adds little optimism to the errors that are reported.
#pragma once

#include "fit/table_fit.h"

namespace uat {

// FitTable, or under settings.any_form the above. The arguments are those of FitTable.
TableFit FitInForm(const Data& data, const Model* start, const FitSettings& settings,
                   Monitor& monitor, FunctionRef<bool(int64_t row)> includes);
TableFit FitInForm(const Data& data, const Model* start, const FitSettings& settings,
                   Monitor& monitor);

}  // namespace uat
