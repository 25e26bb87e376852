// One fit of a table, from the caller's arrays to a model and its summary.
#pragma once

#include "fit/settings.h"
#include "fit/summary.h"

namespace uat {

struct TableFit {
  Model model;  // without a report
  FitSummary summary;
};

// The data must come from CheckedData or EncodedData, and `start` may be null. Only the training
// rows for which `includes` holds are fitted. If the monitor stops the work, the best network so
// far comes back.
TableFit FitTable(const Data& data, const Model* start, const FitSettings& settings,
                  Monitor& monitor, FunctionRef<bool(int64_t row)> includes);
TableFit FitTable(const Data& data, const Model* start, const FitSettings& settings,
                  Monitor& monitor);

}  // namespace uat
