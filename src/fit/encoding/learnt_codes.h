// Short codes for categories with many labels: entity embeddings (Guo and Berkhahn, 2016), treated
// as random effects.
//
// Each label's code has a standard normal prior, so a label with few rows stays near the average
// one. Two steps alternate, as in Monte Carlo EM (Wei and Tanner, 1990):
//
// 1. Fit a small network to the features, with codes drawn from their posteriors. A direction of
//    the code that the rows do not fix is then noise, which the network learns to ignore.
// 2. Find each label's posterior, with that network linearised in the code.
//
// The first codes are the principal components of how each label's residuals depend on the other
// features, so that a label can change a slope as well as a level.
//
// A code that had seen a row's target would flatter every error on that row. So the rows are cut
// into parts, and each is given codes that were found on the other parts. This is cross-fitting
// (Chernozhukov and others, 2018). The model keeps the codes that were found on all rows.
//
// The trade-off is digits: the parts' codes differ a little, which is noise to the final network.
#pragma once

#include "fit/data.h"
#include "fit/settings.h"

namespace uat {

// The features of a code: about one for a label's offset, and three for other ways in which labels
// differ.
constexpr int64_t kLearntCodeWidth = 4;

// Returns the training rows' encoding with new codes for these inputs, whose codes must be zeros,
// or NaN for a label without rows. `features` is the storage of the training inputs, in which the
// cross-fitted codes are left.
Encoding LearnCodes(const Data& data, Matrix<double> features, std::span<const int64_t> categories,
                    const FitSettings& settings, const Monitor& monitor,
                    FunctionRef<bool(int64_t row)> includes);

}  // namespace uat
