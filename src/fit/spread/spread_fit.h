// Makes a fitted model's error bars.
//
// 1. Learn how the size of the held-out errors depends on the inputs and on the predicted values
//    (error_pattern.h). That finds where the noise is larger. Many outputs share a few such
//    patterns (output_patterns.h).
// 2. Measure how far the folds' networks disagree, near the rows and all over a larger box. That
//    finds where the data are thin (fold_variance.h).
// 3. Copy the two together into one small network.
// 4. Calibrate it on the held-out rows (spread_scales.h).
//
// Those rows tested the folds' networks, each of which saw fewer rows and was not an average. So
// the errors are first shrunk by a part of the variance among those networks. That makes the
// coverage an estimate and not a guarantee, unless the rows are the caller's validation rows. They
// are gathered on every rank first, so the steps need no sums over the team.
#pragma once

#include <optional>
#include <string>

#include "fit/table_fit.h"
#include "model/spread.h"

namespace uat {

// There is no spread if some output has too few held-out targets. `warnings`, unless null, gets a
// sentence if the intervals rest on few groups or on a few heavy rows.
std::optional<Spread> FitSpread(const Data& data, const TableFit& fit, const FitSettings& settings,
                                const Monitor& monitor,
                                std::vector<std::string>* warnings = nullptr);

}  // namespace uat
