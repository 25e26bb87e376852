// The last step in making error bars: from how the errors vary to how large they are.
//
// Each output's scale makes the held-out errors, over the sizes that were predicted for them, have
// a root mean square of 1. It is then shrunk by what the final model is expected to gain over the
// folds' networks. The factors of the intervals come from the same ratios (calibration.h).
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fit/spread/error_sizes.h"

namespace uat {

struct SpreadScales {
  Scaling outputs;              // of the spread's network
  std::vector<double> factors;  // [outputs, interval levels]
  // If the intervals rest on few groups, or on a few heavy rows.
  std::optional<std::string> warning;
};

// `logarithms` are those of the sizes predicted for the held-out rows, [rows, patterns].
// `disagreement` is the share of each output's squared error that the folds' variance makes up.
SpreadScales CalibrateScales(const TableFit& fit, const FitSettings& settings,
                             const ErrorSizes& sizes, std::span<const double> logarithms,
                             std::span<const double> disagreement);

}  // namespace uat
