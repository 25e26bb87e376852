// Fitting many outputs through their principal components (components.h).
//
// The first fit has few components, and more are added while those that are left out cause more
// error than the network does. If what is left out in the end can be predicted, and so is not
// noise, the outputs are also fitted as they are, and the better fit is kept.
#pragma once

#include "fit/default/default_fit.h"
#include "fit/search/derived_table.h"
#include "fit/search/table_search.h"

namespace uat {

// It is simply the default fit, unless the outputs are many and a few components describe them.
Choice FitOutputs(TableSearch& search, const FitRows& rows, const FitSettings& settings);

}  // namespace uat
