// Makes a fitted model's support.
//
// 1. Take a few thousand distinct rows, chosen by a hash so that their order and their division
//    among ranks do not matter (support_sample.h).
// 2. Cover them with boxes and slabs (support_shapes.h).
// 3. Do so again without each quarter of them in turn, and measure how far outside that quarter
//    falls. A high quantile of that is the boxes' reach, and another is the slabs' margin.
// 4. Add boxes for any other rows that are still outside, so that every fitted row is supported.
// 5. List the combinations of categories (seen_combinations.h).
//
// The shapes are kept few, so that a test costs about as much as a small network.
#pragma once

#include <memory>

#include "fit/table_fit.h"
#include "model/support.h"

namespace uat {

// `data` holds the caller's own inputs. It gives null if the model uses more inputs than
// kMaxSupportCoordinates.
std::shared_ptr<const Support> FitSupport(const Observations& data, const TableFit& fit,
                                          const Monitor& monitor);

}  // namespace uat
