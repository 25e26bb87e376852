// A whole fit with the options increasing, decreasing or convex. shaped_trial.h has the method.
#pragma once

#include "fit/table_fit.h"

namespace uat {

// The data, which come from CheckedData, with the shape that the settings ask for, if any. Fails if
// the other settings, or a start that is not null, would keep it from being guaranteed.
Data WithShape(Data data, const Model* start, const FitSettings& settings);

// FitInForm. If the data have a shape, the model gets its guarantee, and the summary a warning if
// the rows contradict it.
TableFit FitInShape(const Data& data, const Model* start, const FitSettings& settings,
                    Monitor& monitor);

}  // namespace uat
