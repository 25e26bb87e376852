// Column statistics, which skip gaps, and the coordinates that they suggest.
#pragma once

#include <string_view>
#include <vector>

#include "base/box.h"
#include "fit/samples.h"

namespace uat {

// Unshifted, unscaled columns, logarithmic as the flags say: one for all, or one for each. `option`
// names them in a message.
Scaling Logarithms(std::span<const int64_t> flags, std::string_view option, int64_t columns);

// The least box that holds a table's rows of positive weight.
Box Extent(const Samples& samples, const Table& table);

// Gives each column weighted mean 0 and variance 1, after any logarithm. A constant column is
// shifted to exactly 0, with scale 1.
Scaling Standardized(const Scaling& logarithms, const Samples& samples, const Table& table);

// The samples' input scaling, with the features that are not numbers given scales of their own.
Scaling WithFeatureScales(const Samples& samples);

// Each target's deviation in the samples' coordinates; 0 for one that is constant.
std::vector<double> TargetSpreads(const Samples& samples);

// Replaces a standardised column's shift and scale by the mean and deviation of its values with the
// wild ones pulled in, if the plain deviation is more than `excess` times that.
Scaling Winsorized(const Scaling& standardized, const Samples& samples, const Table& table,
                   double excess);

// The largest size of the supplied slopes, in the layers' coordinates; zeros if there are none.
struct SlopeSizes {
  std::vector<double> along_input;  // for each column of the observations
  std::vector<double> of_output;
};
SlopeSizes LargestSlopes(const Samples& samples);

// A column that does not vary, or an input that varies by little more than rounding, has no spread
// to be scaled by, but may have supplied slopes. These are the samples' scalings, with such a
// column scaled so that its largest slope is 1. Take the outputs first.
Scaling OutputsScaledBySlopes(const Samples& samples);
Scaling InputsScaledBySlopes(const Samples& samples);

// Fails at the first value of positive weight that the coordinates cannot take.
void RequireScalable(std::string_view prefix, const Samples& samples);

}  // namespace uat
