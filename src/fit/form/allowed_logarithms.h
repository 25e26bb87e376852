// Which of a table's columns a fit may take the logarithm of, beyond those that the caller chose.
#pragma once

#include <span>
#include <vector>

#include "fit/form/box_cox.h"
#include "fit/samples.h"
#include "fit/settings.h"
#include "fit/summary.h"

namespace uat {

// The columns that a fit reads, among the features.
std::vector<int64_t> ColumnsInUse(const Observations& data, const FitSummary& summary);

// `raw` has only the caller's logarithms, and `columns` are those that the default fit reads.
LogarithmChoices AllowedLogarithms(const Data& data, const Coordinates& raw,
                                   const FitSettings& settings, std::span<const int64_t> columns,
                                   const Team& team);

// The network, without the logarithms that were added to inputs which are not among its `columns`.
// Those inputs then need not be positive.
Network WithoutUnusedLogarithms(Network network, const Coordinates& raw,
                                std::span<const int64_t> columns);

}  // namespace uat
