// The step of a search that fits a table again on its waves (oscillations.h), if it has any.
#pragma once

#include "fit/search/table_search.h"

namespace uat {

// The search must have a fit with held-out rows. It is replaced only by a clearly better one.
void TryWaves(TableSearch& search);

}  // namespace uat
