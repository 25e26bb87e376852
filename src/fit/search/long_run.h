// One long run of Levenberg-Marquardt, for the components of many outputs that are free of noise.
//
// The default fit narrows its candidates until each is cheap, and with a dozen outputs that leaves
// them so poor that it takes their error for noise. The components' variances can show that there
// is none, and then one wider network, trained for long with chord steps, gains a digit or more.
#pragma once

#include <optional>

#include "fit/default/default_fit.h"

namespace uat {

// Trains on the fold of the first choice's first held-out run, and then refits on all its rows.
// There is no result if the settings do not allow such a run, or if it does no better on that fold.
std::optional<Choice> LongRun(Trainer& trainer, const Choice& first, const FitSettings& settings);

}  // namespace uat
