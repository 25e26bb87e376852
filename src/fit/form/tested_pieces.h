// Pieces as a rival for some of a table's outputs (table_cells.h), with their held-out errors.
//
// They are tested by fitting them again without a tenth of the rows, and then without another
// tenth, until enough rows have been held out. The tests end as soon as the pieces are seen to
// lose.
#pragma once

#include <optional>
#include <vector>

#include "fit/data.h"
#include "fit/form/selection_by_output.h"
#include "fit/settings.h"
#include "fit/summary.h"

namespace uat {

// Whether the caller's data and settings allow pieces. `plain` is the default fit's summary.
bool AllowsPieces(const Observations& training, const FitSettings& settings,
                  const FitSummary& plain);

// `samples` are the rows to fit, in the user's units. The pieces read `columns`, with the
// logarithms of `network`. There is no result if they cannot be fitted, or would take no output
// from `selection`.
std::optional<PartialFit> TestedPieces(const Data& data, const Samples& samples,
                                       const Network& network, std::vector<int64_t> columns,
                                       std::vector<int64_t> outputs,
                                       const SelectionByOutput& selection,
                                       const FitSettings& settings, Monitor& monitor);

}  // namespace uat
