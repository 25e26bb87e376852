// Posing a fit: the coordinates that it works in, its samples and its losses.
#pragma once

#include <string_view>

#include "fit/settings.h"
#include "fit/training/trainer.h"

namespace uat {

// Fails unless a model of this shape can be trained further on these data and with these settings.
void RequireContinuable(int64_t inputs, int64_t outputs, const Data& data,
                        const FitSettings& settings);

// The coordinates of a network that is to be trained further. Fails if the data or the settings do
// not suit it.
Coordinates CoordinatesOf(const Network& network, const Data& data, const FitSettings& settings);

// Coordinates with no shift or scale, but with the logarithms that the settings ask for.
Coordinates RawCoordinates(const Data& data, const FitSettings& settings);

// Whether a new model is trained on standardised columns. The default fit's constants suit those,
// so it uses them even for a caller who wants no scaling in the model, and folds them into the
// layers afterwards. That would change the meaning of the caller's own penalty or weight decay.
bool TrainsStandardized(const FitSettings& settings);

// The samples' raw coordinates, with a shift and a scale for each column.
Coordinates StandardCoordinates(const Samples& samples, const FitSettings& settings);

// Fails unless some row has weight, and the coordinates can take every such row. `prefix` starts
// the arrays' names in a message.
Samples CheckedSamples(std::string_view prefix, const Observations& observations,
                       const Coordinates& coordinates, const Team& team);

// Fails if a column of `table` has only gaps in the samples' rows.
void RequireSomeKnown(std::string_view name, const Samples& samples, const Table& table);

// A Huber loss turns at the caller's delta in the targets' units, or else at a tenth of their
// scale. `variance` is that of the targets in these coordinates.
Losses MakeLosses(const Coordinates& coordinates, const LossSettings& settings,
                  double variance = 1);

// The variance of the targets in the samples' coordinates, averaged over the outputs.
double TargetVariance(const Samples& samples);

}  // namespace uat
