// The networks and optimisers that the default fit tries.
//
// No one method wins. Levenberg-Marquardt with the evidence penalty (MacKay, 1992) gets several
// more digits from nearly noise-free tables, but its step costs the square of the parameters, and
// it overfits noisy tables with sharp structure. There, wider networks trained by AdamW do better,
// above all on steps of each input (quantile_steps.h). So the fit tries a few of each.
#pragma once

#include <vector>

#include "fit/settings.h"
#include "fit/training/trial.h"

namespace uat {

// The simplest come first. Each obeys every choice in `settings`, and any that cannot is left out.
std::vector<Trial> Candidates(const Samples& samples, const FitSettings& settings);

// A candidate for Levenberg-Marquardt with these layers.
Trial SecondOrderCandidate(const Architecture& architecture, const Samples& samples,
                           const FitSettings& settings);

}  // namespace uat
