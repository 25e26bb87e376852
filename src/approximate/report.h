// An approximation's report, with the entries that docs/reports.md lists.
#pragma once

#include "approximate/summary.h"
#include "base/json.h"

namespace uat {

// `options` are the caller's, as they are to be recorded.
Json ApproximationReport(const Search& search, const ApproximationSummary& summary,
                         const Model& model, const Json& options);

}  // namespace uat
