// Whether a table contradicts the shape that it was fitted with.
//
// The evidence is a quick *free* fit, without the shape. The table contradicts the shape if that
// fit has a clearly lower error, and is itself so far from the shape as to explain a fair part of
// the difference. The first test alone would blame the table for the digits that shaped layers lose
// on exact data, and the second alone would blame it for noise. The price is the time of that fit,
// and that a contradiction smaller than the noise passes unseen.
#pragma once

#include <string>
#include <vector>

#include "fit/table_fit.h"

namespace uat {

// The fit's model has its shape. The data are those that it was fitted to.
std::vector<std::string> ContradictionWarnings(const Data& data, const TableFit& fit,
                                               const FitSettings& settings, Monitor& monitor);

}  // namespace uat
