// The strategy for a small max_evaluations: the default fit, on samples that are placed where it is
// least sure.
//
// With about as many samples as parameters, a network that is trained to its samples is wrong
// between them. The default fit's penalty and held-out rows guard against that. The samples are
// spent in three rounds. The second is steered by the first fit's error bars, and the last also by
// how far the first two networks disagree, which is query by committee (Seung, Opper and
// Sompolinsky, 1992). The price is a whole default fit for each round, and a check of only dozens
// of points.
#pragma once

#include "approximate/search.h"

namespace uat {

// Whether the values and slopes that can be had are so few that this strategy is the better.
bool AreFew(int64_t equations);

Resumable<StopReason> FitFewSamples(Search& search);

}  // namespace uat
