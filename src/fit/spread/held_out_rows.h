// A fit's held-out rows with their errors, as one small table that is the same on every rank.
#pragma once

#include <vector>

#include "fit/table_fit.h"

namespace uat {

struct HeldOutRows {
  int64_t size = 0;
  std::vector<double> features{};     // [size, the model's features]
  std::vector<double> predictions{};  // [size, outputs], NaN where the output was not held out
  // The targets less the predictions, or for a relative output, the same for their logarithms.
  std::vector<double> errors{};
  std::vector<double> weights{};
  std::vector<double> groups{};  // a number that the rows which are held out together share
};

// The fit must have held-out errors. They are widened by any error between levels.
HeldOutRows GatherHeldOut(const Data& data, const TableFit& fit, const std::vector<bool>& relative,
                          const Team& team);

}  // namespace uat
